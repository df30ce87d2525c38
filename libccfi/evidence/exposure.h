/* What the graph of evidence says of slots and of hardened functions.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_EXPOSURE_H
#define CCFI_EXPOSURE_H

#include "libccfi/include/graph.h"
#include "libccfi/modules/functions.h"

/* Whether someone who signs nothing can do to the slots of the node SLOTS what
   LABEL says.  For CCFI_EDGE_TYPED, that is the base system.  */
bool ccfi_exposed_p (uint32_t slots, enum ccfi_edge_label label);

/* Return who may fill or copy them, or null.  It is slow.  */
const char *ccfi_exposed_to (uint32_t slots);

/* Whether hardened code casts FUNCTION, a piece of MODULE, to the type whose
   hash is TYPE, or lets it lose its own.  */
bool ccfi_cast_to_p (const struct ccfi_module *module,
		     const struct ccfi_piece *function, uint32_t type);

/* Whether it may store FUNCTION, as that TYPE, in the node SLOTS.  FUNCTION is
   null for any whose address is no constant.  */
bool ccfi_stored_in_p (const struct ccfi_module *module,
		       const struct ccfi_piece *function, uint32_t type,
		       uint32_t slots);

/* Likewise for a FUNCTION in MODULE that is not hardened.  */
bool ccfi_import_stored_in_p (const struct ccfi_module *module,
			      uintptr_t function, uint32_t type,
			      uint32_t slots);

/* Whether it passes FUNCTION to stock code, or stores it where that knows the
   type.  Stock code may then cast it.  */
bool ccfi_given_to_stock_code_p (const struct ccfi_module *module,
				 const struct ccfi_piece *function);

/* Whether it may hand FUNCTION, as that TYPE, to someone who signs nothing. */
bool ccfi_handed_over_p (const struct ccfi_module *module,
			 const struct ccfi_piece *function, uint32_t type);

#endif
