/* The records in which a module describes its secrets.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SECRETS_RECORDS_H
#define CCFI_SECRETS_RECORDS_H

#include "libccfi/modules/module.h"

typedef bool ccfi_secret_test (const struct ccfi_code_record *record,
			       void *data);

/* Whether TEST holds for one of MODULE's with that DETAIL.  */
bool ccfi_secret_record_any (const struct ccfi_module *module, unsigned detail,
			     ccfi_secret_test *test, void *data);

/* Return the one with that DETAIL that covers ADDRESS, or null.  */
const struct ccfi_code_record *ccfi_secret_record_at (unsigned detail,
						      uintptr_t address);

static inline const char *
ccfi_secret_name (const struct ccfi_code_record *variable)
{
  return (const char *)ccfi_relative_target ((uintptr_t)&variable->name);
}

#endif
