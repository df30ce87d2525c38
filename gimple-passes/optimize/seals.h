/* Keeping the verdict on a checked pointer that must wait across a call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_SEALS_H
#define CCFI_SEALS_H

#include "gimple-passes/mark/builder.h"

namespace ccfi
{

/* The hash for a loose check, or nothing if someone else will make that.  */
using loose_type = std::optional<uint32_t>;

/* The seals of the current function.  */
class seals
{
public:
  /* If VALUE comes from a check, return it as CODE, which goes before USER
     or on an edge, makes it fresh again.  Otherwise return null.  If it is a
     choice, those ways that have no check get the loose one for TYPE.  */
  tree refresh (builder &code, tree value, loose_type type,
		gimple *user = nullptr);

private:
  tree sealable_source (tree value, loose_type type);
  tree fresh_choice (gphi *choice, loose_type type);
  tree tag_of (tree value);

  hash_map<tree, tree> m_tags;
  std::map<std::pair<gphi *, loose_type>, tree> m_choices;
};

} // namespace ccfi

#endif
