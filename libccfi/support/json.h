/* Writing JSON into a buffer.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_JSON_H
#define CCFI_JSON_H

#include "libccfi/support/memory.h"

/* Each adds one value, after a comma if it needs one.  KEY is null in an
   array.  */
void ccfi_json_literal (struct ccfi_buffer *json, const char *key,
			const char *literal);
void ccfi_json_number (struct ccfi_buffer *json, const char *key,
		       uint64_t number);
void ccfi_json_string (struct ccfi_buffer *json, const char *key,
		       const char *text, size_t longest);

/* Add TEXT as it is.  The literal "{" or "[" opens what this closes.  */
void ccfi_json_append (struct ccfi_buffer *json, const char *text);

#endif
