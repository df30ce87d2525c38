/* Stand-ins for the libc routines that hardened code reaches through a
   pointer.  The pointer keeps its value, so that it still compares equal; the
   swap happens at the call.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/redirect.h"

#include "libccfi/loose/callable.h"
#include "libccfi/report/sites.h"
#include "libccfi/slots/copies.h"
#include "libccfi/support/counters.h"
#include "libccfi/support/secrets.h"
#include "libccfi/wrappers/signals.h"
#include "libccfi/wrappers/sort.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void *
tagged_memcpy (void *to, const void *from, size_t size)
{
  ccfi_copy_slowly (0, to, from, size);
  return memcpy (to, from, size);
}

static void *
tagged_mempcpy (void *to, const void *from, size_t size)
{
  ccfi_copy_slowly (0, to, from, size);
  return mempcpy (to, from, size);
}

/* By its own name GCC would call memmove, but it may be the program's.  */
extern void linked_bcopy (const void *, void *, size_t) __asm__ ("bcopy");

static void
tagged_bcopy (const void *from, void *to, size_t size)
{
  ccfi_copy_slowly (0, to, from, size);
  linked_bcopy (from, to, size);
}

static void *
tagged_mremap (void *start, size_t old_size, size_t new_size, int flags,
	       void *target)
{
  size_t ticket = __ccfi_remapping (start, old_size, new_size);
  void *result = mremap (start, old_size, new_size, flags, target);
  __ccfi_remapped (start, old_size, new_size, ticket, result);
  return result;
}

/* Return BLOCK's address, for use after the block itself has gone.  */
static void *
mere_address (void *block)
{
  __asm__ ("" : "+r"(block));
  return block;
}

static void *
realloc_ordinary (void *block, size_t size)
{
  size = __ccfi_resize_count (block, size, 1, (ccfi_code)realloc);
  size_t ticket = __ccfi_resizing (block, 1, size, (ccfi_code)realloc);
  void *old = mere_address (block);
  void *result = realloc (block, size);
  __ccfi_resized (old, 1, size, ticket, result);
  return result;
}

static void *
tagged_realloc (void *block, size_t size)
{
  if (!CCFI_GATES_P ())
    return realloc_ordinary (block, size);
  return __ccfi_resize_secret (
      block, size, 1, realloc_ordinary (__ccfi_ordinary_block (block), size));
}

static void *
reallocarray_ordinary (void *block, size_t count, size_t size)
{
  count = __ccfi_resize_count (block, count, size, (ccfi_code)reallocarray);
  size_t ticket
      = __ccfi_resizing (block, count, size, (ccfi_code)reallocarray);
  void *old = mere_address (block);
  void *result = reallocarray (block, count, size);
  __ccfi_resized (old, count, size, ticket, result);
  return result;
}

static void *
tagged_reallocarray (void *block, size_t count, size_t size)
{
  if (!CCFI_GATES_P ())
    return reallocarray_ordinary (block, count, size);
  void *ordinary = __ccfi_ordinary_block (block);
  return __ccfi_resize_secret (block, count, size,
			       reallocarray_ordinary (ordinary, count, size));
}

static void
tagged_free (void *block)
{
  if (CCFI_GATES_P ())
    {
      block = __ccfi_give_up_secret (block);
      __ccfi_wipe_block (block, 0, (ccfi_code)free);
    }
  __ccfi_drop_block (block, (ccfi_code)free);
  free (block);
}

static const struct
{
  ccfi_code original;
  ccfi_code stand_in;
} replacements[]
    = { { (ccfi_code)free, (ccfi_code)tagged_free },
	{ (ccfi_code)realloc, (ccfi_code)tagged_realloc },
	{ (ccfi_code)reallocarray, (ccfi_code)tagged_reallocarray },
	/* First, since libc's memcpy may be the same function.  */
	{ (ccfi_code)memmove, (ccfi_code)__ccfi_memmove },
	{ (ccfi_code)memcpy, (ccfi_code)tagged_memcpy },
	{ (ccfi_code)mempcpy, (ccfi_code)tagged_mempcpy },
	{ (ccfi_code)linked_bcopy, (ccfi_code)tagged_bcopy },
	{ (ccfi_code)mremap, (ccfi_code)tagged_mremap },
	{ (ccfi_code)qsort, (ccfi_code)ccfi_qsort },
	{ (ccfi_code)qsort_r, (ccfi_code)ccfi_qsort_r },
	CCFI_OWN_STAND_INS };

void
ccfi_redirect_start (void)
{
  memset (ccfi_state.no_stand_in, true, sizeof ccfi_state.no_stand_in);
  for (size_t i = 0; i < ARRAY_LENGTH (replacements); i++)
    ccfi_note_stand_in (replacements[i].original);
  ccfi_note_signal_stand_ins ();
}

ccfi_code
ccfi_redirect_slowly (uintptr_t caller, ccfi_code function)
{
  (void)caller;
  for (size_t i = 0; i < ARRAY_LENGTH (replacements); i++)
    if (function && function == replacements[i].original)
      return replacements[i].stand_in;
  return ccfi_signal_stand_in (function);
}

ccfi_code
ccfi_recheck (ccfi_code target, uintptr_t caller)
{
  if (ccfi_counting_p ())
    ccfi_count_check (CCFI_SPILLED, caller, NULL);
  for (size_t i = 0; i < ARRAY_LENGTH (replacements); i++)
    if (target == replacements[i].stand_in)
      return target;
  if (ccfi_signal_stand_in_p (target))
    return target;
  uint32_t type = ccfi_read_word (caller + CCFI_RECHECK_TYPE_OFFSET - 4) >> 32;
  return ccfi_callable_slowly (caller, target, type);
}

ccfi_code
ccfi_redirect_callable_slowly (uintptr_t caller, ccfi_code function,
			       uint32_t type)
{
  return ccfi_redirect_slowly (caller,
			       ccfi_callable_slowly (caller, function, type));
}
