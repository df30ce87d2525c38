/* What the last GIMPLE pass tells the RTL pass that looks for spills.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_SPILLS_H
#define CCFI_SPILLS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* About the function that is being compiled.  */
struct call_facts
{
  /* RTL cannot tell a virtual call from another, so if only one kind is
     checked here, it must leave both alone.  */
  bool all_checked = false;

  /* Functions that are called by way of __ccfi_redirect.  Their symbol table
     entries keep them from the garbage collector.  */
  std::vector<tree> redirected;
};

extern call_facts current_calls;

/* Whether the code at LOCATION must check the callbacks that it passes to a
   function of TYPE.  CALLEE is that, or null.  Stock code would call them
   unchecked, and hardened code is not misled by a stub, so there is no need to
   know which another file's function is.  */
bool hands_over_callbacks_p (location_t location, tree type, tree callee);

/* Start on a function that is about to be expanded.  */
void start_following_calls ();

} // namespace ccfi

#endif
