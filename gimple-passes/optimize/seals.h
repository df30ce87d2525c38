/* Keeping the verdict on a checked pointer that must wait across a call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_SEALS_H
#define CCFI_SEALS_H

#include "gimple-passes/mark/builder.h"

namespace ccfi
{

/* The seals of the current function.  */
class seals
{
public:
  /* If VALUE comes from a check, return it as CODE, which goes before USER
     or on an edge, makes it fresh again.  Otherwise return null.  */
  tree refresh (builder &code, tree value, gimple *user = nullptr);

private:
  tree sealable_source (tree value);
  tree fresh_choice (gphi *choice);
  tree tag_of (tree value);

  hash_map<tree, tree> m_tags;
  hash_map<gphi *, tree> m_choices;
};

} // namespace ccfi

#endif
