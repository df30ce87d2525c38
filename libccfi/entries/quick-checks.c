/* The quick paths, in assembly, must agree with the C headers.
   SPDX-License-Identifier: MIT  */

#include "libccfi/entries/quick.h"

#include "libccfi/tags/claims.h"
#include "libccfi/tags/tags.h"

#define SAME(quick, other) _Static_assert ((quick) == (other), #quick)

SAME (QUICK_ADDRESS_BITS, CCFI_ADDRESS_BITS);
SAME (QUICK_DOMAIN_FUNCTION, CCFI_DOMAIN_FUNCTION);
SAME (QUICK_DOMAIN_METHOD, CCFI_DOMAIN_METHOD);
SAME (QUICK_DOMAIN_VTABLE, CCFI_DOMAIN_VTABLE);
SAME (QUICK_DOMAIN_LOOSE, CCFI_DOMAIN_LOOSE);
SAME (QUICK_DOMAIN_RUNTIME, CCFI_DOMAIN_RUNTIME);
SAME (QUICK_DOMAIN_SHIFT, CCFI_DOMAIN_SHIFT);
SAME (QUICK_CLASS_SHIFT, CCFI_CLASS_SHIFT);
SAME (QUICK_CLASS_SHIFT, CCFI_TAG_OFFSET_SHIFT);
SAME (QUICK_CLASS_LOOSE, CCFI_CLASS_LOOSE);
SAME (QUICK_CLASS_READ_ONLY, CCFI_CLASS_READ_ONLY);
SAME (QUICK_VERIFIED, CCFI_ACCESS_VERIFIED);
SAME (QUICK_CALLABLE_FACT, CCFI_CLAIM_CALLABLE << 3 | CCFI_DOMAIN_RUNTIME);
SAME (QUICK_DATA_PLANES, offsetof (struct ccfi_tables, data_planes));
SAME (QUICK_ROOT, offsetof (struct ccfi_tables, root));
SAME (QUICK_CALLABLE_TAGS, offsetof (struct ccfi_tables, callable_tags));
SAME (QUICK_NO_STAND_IN, offsetof (struct ccfi_state, no_stand_in));
SAME (QUICK_UNDER_VALGRIND, offsetof (struct ccfi_state, under_valgrind));

_Static_assert (CCFI_NODE_LEVELS == 3 && CCFI_NODE_BITS == 12
		    && CCFI_LEAF_BITS == 12,
		"find_leaf knows the shape of the table");
