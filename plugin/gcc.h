/* GCC's headers, in the order that they need.  Every file of the plugin
   includes this one first.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_GCC_H
#define CCFI_GCC_H

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR

/* GCC has no such macro for this, and poisons names that it uses.  */
#include <optional>

/* clang-format off */
#include "gcc-plugin.h"
#include "tree.h"
#include "memmodel.h"
#include "rtl.h"
#include "target.h"
#include "tm_p.h"
#include "context.h"
#include "tree-pass.h"
#include "diagnostic.h"
#include "stringpool.h"
#include "attribs.h"
#include "fold-const.h"
#include "langhooks.h"
#include "gimple.h"
#include "gimple-iterator.h"
#include "gimple-walk.h"
#include "gimple-pretty-print.h"
#include "gimplify.h"
#include "gimplify-me.h"
#include "ssa.h"
#include "cgraph.h"
#include "tree-cfg.h"
#include "tree-dfa.h"
#include "tree-eh.h"
#include "tree-into-ssa.h"
#include "tree-ssa.h"
#include "intl.h"
#include "plugin-version.h"
/* clang-format on */

#include "libccfi/include/abi.h"
#include "libccfi/include/graph.h"
#include "plugin/versions.h"

/* The text of a symbol that the ABI header names by a macro.  */
#define CCFI_QUOTE(text) #text
#define CCFI_SYMBOL(macro) CCFI_QUOTE (macro)

#endif
