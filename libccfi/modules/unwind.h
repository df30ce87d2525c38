/* Where a module's functions lie, according to its unwind table.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_UNWIND_H
#define CCFI_UNWIND_H

#include "libccfi/modules/module.h"

struct ccfi_span
{
  uintptr_t start;
  uintptr_t end;
};

static inline bool
ccfi_within_p (struct ccfi_span span, uintptr_t address)
{
  return address >= span.start && address < span.end;
}

/* Return the number of MODULE's unwind entries.  */
size_t ccfi_unwound_count (const struct ccfi_module *module);

/* Return the function of that INDEX, in the order of addresses.  */
struct ccfi_span ccfi_unwound (const struct ccfi_module *module, size_t index);

/* Where a function lies, from its module's start.  */
struct ccfi_short_span
{
  uint32_t offset;
  uint32_t size;
};

/* Put them all in SPANS, for a digest.  */
void ccfi_copy_unwound (const struct ccfi_module *module,
			struct ccfi_short_span *spans);

/* Return the function that holds ADDRESS, or a span that starts at 0.  */
struct ccfi_span ccfi_unwound_at (const struct ccfi_module *module,
				  uintptr_t address);

/* Return the part of SPAN around ADDRESS that no function covers.  ADDRESS is
   in none.  */
struct ccfi_span ccfi_between_unwound (const struct ccfi_module *module,
				       struct ccfi_span span,
				       uintptr_t address);

/* Whether the unwind entry of the function that holds FIRST shares its CIE
   with SECOND's, and comes before it.  Linkers keep their order only among
   such. It reads the module.  */
bool ccfi_linked_before_p (const struct ccfi_module *module, uintptr_t first,
			   uintptr_t second);

/* Whether the word at FIELD is in an unwind entry.  It reads the module.  */
bool ccfi_in_unwind_entry_p (const struct ccfi_module *module,
			     uintptr_t field);

/* Whether the word at FIELD is in what tells a function's exception handlers.
 */
bool ccfi_in_exception_table_p (const struct ccfi_module *module,
				uintptr_t field);

#endif
