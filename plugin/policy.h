/* What is checked in each function: the options, less what the ignorelist and
   no_ccfi take away.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_POLICY_H
#define CCFI_POLICY_H

#include "plugin/options.h"

namespace ccfi
{

/* Decide for FNDECL, and store the verdict in it, so that it reaches link
   time and the function's clones.  */
void settle_policy (tree fndecl);

/* Return the ccfi_protection bits that FNDECL checks, apart from ops.  */
unsigned protections_of (tree fndecl);

/* Return those for the statement at LOCATION in the current function.  Code
   from an always_inline function keeps that function's.  */
unsigned protections_at (location_t location);

/* Whether FNDECL, or the statement at LOCATION, is of the fast level.  */
bool fast_p (tree fndecl);
bool fast_at (location_t location);

/* Whether that code was compiled with a list that has secrets or gates.  */
bool secrets_listed_at (location_t location);

/* Whether FNDECL's whole unit is, so that its module may need no tags.  */
bool signs_on_demand_p (tree fndecl);

/* Whether its unit may have fast code, which looks for labels.  */
bool beside_fast_code_p (tree fndecl);

/* Return the bits for which FNDECL makes only the loose check.  */
unsigned loosened_in (tree fndecl);

/* Whether FNDECL signs the pointers that it stores.  Code that is left
   unchecked still does, since other code checks them.  */
bool signs_pointers_p (tree fndecl);

/* Whether randomize=stack applies to FNDECL.  */
bool pads_stack_p (tree fndecl);

/* Whether FNDECL counts its MACs and checks.  */
bool counts_p (tree fndecl);

bool policies_allow_inlining_p (tree caller, tree callee);

/* Return CCFI_RECORD_ARRAY if BODY has an array on its stack, or calls alloca.
   That of a callee that would not be inlined were BODY fast gives
   CCFI_RECORD_INLINED_ARRAY.  */
unsigned local_arrays_of (function *body);

} // namespace ccfi

#endif
