/* Stand-ins for the libc routines that hardened code reaches through a
   pointer.  The pointer keeps its value, so that it still compares equal; the
   swap happens at the call.
   SPDX-License-Identifier: MIT  */

#include "callable.h"
#include "copies.h"
#include "signals.h"
#include "sort.h"

#include <stdlib.h>
#include <string.h>

static void *
tagged_mempcpy (void *to, const void *from, size_t size)
{
  return (char *)__ccfi_memmove (to, from, size) + size;
}

static void *
tagged_realloc (void *block, size_t size)
{
  return __ccfi_resize (block, size, (ccfi_code)realloc);
}

static void *
tagged_reallocarray (void *block, size_t count, size_t size)
{
  return __ccfi_resize_array (block, count, size, (ccfi_code)reallocarray);
}

static void
tagged_free (void *block)
{
  __ccfi_drop_block (block, (ccfi_code)free);
  free (block);
}

ccfi_code
__ccfi_redirect (ccfi_code function)
{
  static const ccfi_code stand_ins[][2]
      = { { (ccfi_code)free, (ccfi_code)tagged_free },
	  { (ccfi_code)realloc, (ccfi_code)tagged_realloc },
	  { (ccfi_code)reallocarray, (ccfi_code)tagged_reallocarray },
	  { (ccfi_code)memcpy, (ccfi_code)__ccfi_memmove },
	  { (ccfi_code)memmove, (ccfi_code)__ccfi_memmove },
	  { (ccfi_code)mempcpy, (ccfi_code)tagged_mempcpy },
	  { (ccfi_code)qsort, (ccfi_code)ccfi_qsort },
	  { (ccfi_code)qsort_r, (ccfi_code)ccfi_qsort_r } };
  for (size_t i = 0; i < ARRAY_LENGTH (stand_ins); i++)
    if (function == stand_ins[i][0])
      return stand_ins[i][1];
  return ccfi_signal_stand_in (function);
}

ccfi_code
__ccfi_redirect_callable (ccfi_code function)
{
  return __ccfi_redirect (ccfi_check_callable (function, CCFI_CALLER ()));
}
