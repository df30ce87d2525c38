/* Writing JSON into a buffer.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/json.h"

#include "libccfi/support/line.h"

#include <string.h>

static void
append_bytes (struct ccfi_buffer *json, const void *bytes, size_t length)
{
  memcpy (ccfi_buffer_extend (json, length), bytes, length);
}

void
ccfi_json_append (struct ccfi_buffer *json, const char *text)
{
  append_bytes (json, text, strlen (text));
}

static void
append_digits (struct ccfi_buffer *json, uint64_t number, unsigned base,
	       size_t count)
{
  ccfi_write_digits (ccfi_buffer_extend (json, count), number, base, count);
}

static void
begin_value (struct ccfi_buffer *json, const char *key)
{
  if (json->size && !strchr ("{[", json->data[json->size - 1]))
    ccfi_json_append (json, ",");
  if (!key)
    return;
  ccfi_json_append (json, "\"");
  ccfi_json_append (json, key);
  ccfi_json_append (json, "\":");
}

void
ccfi_json_literal (struct ccfi_buffer *json, const char *key,
		   const char *literal)
{
  begin_value (json, key);
  ccfi_json_append (json, literal);
}

void
ccfi_json_number (struct ccfi_buffer *json, const char *key, uint64_t number)
{
  begin_value (json, key);
  append_digits (json, number, 10, ccfi_digit_count (number, 10));
}

/* Return the length of the UTF-8 character in the LEFT bytes at TEXT, or 0.
   mbrlen would go by the program's locale.  */
static size_t
character_length (const uint8_t *text, size_t left)
{
  static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
  size_t length = __builtin_clz (~((uint32_t)*text << 24));
  if (length == 0)
    return 1;
  if (length == 1 || length >= ARRAY_LENGTH (least) || length > left)
    return 0;
  uint32_t code = *text & 0x7fU >> length;
  for (size_t i = 1; i < length; i++)
    {
      if (text[i] >> 6 != 2)
	return 0;
      code = code << 6 | (text[i] & 0x3f);
    }
  bool surrogate = code >> 11 == 0xd800 >> 11;
  return code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

void
ccfi_json_string (struct ccfi_buffer *json, const char *key, const char *text,
		  size_t longest)
{
  const uint16_t replacement = 0xfffd;
  const uint8_t *at = (const uint8_t *)text;
  const uint8_t *end = at + strnlen (text, longest);
  ccfi_json_literal (json, key, "\"");
  for (size_t length; at < end; at += length ? length : 1)
    {
      length = character_length (at, end - at);
      if (length && *at >= ' ' && *at != '"' && *at != '\\')
	append_bytes (json, at, length);
      else
	{
	  ccfi_json_append (json, "\\u");
	  append_digits (json, length ? *at : replacement, 16, 4);
	}
    }
  ccfi_json_append (json, "\"");
}
