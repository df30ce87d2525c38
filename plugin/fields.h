/* The fields of a structure or union.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_FIELDS_H
#define CCFI_FIELDS_H

#include "plugin/gcc.h"

namespace ccfi
{

template <typename Test>
bool
any_field_p (tree record, Test test)
{
  for (tree field = TYPE_FIELDS (record); field; field = DECL_CHAIN (field))
    if (TREE_CODE (field) == FIELD_DECL && test (field))
      return true;
  return false;
}

} // namespace ccfi

#endif
