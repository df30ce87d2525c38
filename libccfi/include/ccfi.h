/* What a program can tell CCFI.  Without the plugin, all of it is harmless and
   needs no library.  See ccfi.h(3).
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_H
#define CCFI_H

#include <stdlib.h>
#include <string.h>

#ifdef __CCFI__

#ifdef __cplusplus
extern "C"
{
#endif
  __attribute__ ((__visibility__ ("default"))) void
  __ccfi_macptr (const void *);
  __attribute__ ((__visibility__ ("default"))) void
  __ccfi_checkptr (const void *);
  __attribute__ ((__visibility__ ("default"))) void *
  __ccfi_memmove (void *, const void *, size_t);
  __attribute__ ((__visibility__ ("default"))) void
  __ccfi_sign_context (void *);
#ifdef __CCFI_PINNED__
  __attribute__ ((__error__ ("secrets need abi=sysv")))
#endif
  __attribute__ ((__visibility__ ("default"))) void *
  __ccfi_secret_alloc (size_t);
  __attribute__ ((__visibility__ ("default"))) void
  __ccfi_secret_free (void *);
#ifdef __cplusplus
}
#endif

/* Sign the pointer that SLOT points at, as it is now.  */
#define ccfi_macptr __ccfi_macptr

/* Stop the program unless the pointer that SLOT points at is as signed.  */
#define ccfi_checkptr __ccfi_checkptr

/* memcpy that carries valid pointers along, whatever the options say.  */
#define ccfi_memcpy __ccfi_memmove

/* Return so many zeroed bytes that only gates may use, or null.  */
#define ccfi_secret_alloc __ccfi_secret_alloc

/* Wipe such a block, which may be null, and free it.  */
#define ccfi_secret_free __ccfi_secret_free

#else

static __inline__ void
ccfi_macptr (const void *slot)
{
  (void)slot;
}

static __inline__ void
ccfi_checkptr (const void *slot)
{
  (void)slot;
}

#define ccfi_memcpy memmove

/* The size goes in the first of two words, which keep the block aligned.  */
static __inline__ void *
ccfi_secret_alloc (size_t size)
{
  size_t whole = size + 2 * sizeof size;
  size_t *words = whole < size ? NULL : (size_t *)calloc (1, whole);
  if (!words)
    return NULL;
  words[0] = size;
  return words + 2;
}

static __inline__ void
ccfi_secret_free (void *block)
{
  size_t *words;
  if (!block)
    return;
  words = (size_t *)block - 2;
  memset (block, 0, words[0]);
  __asm__ __volatile__ ("" : : "r"(block) : "memory");
  free (words);
}

/* Each attribute becomes one that fits in the same places and does nothing. */
#define no_ccfi __unused__
#define ccfi_loose __unused__
#define ccfi_protected __unused__
#define ccfi_guarded __unused__
#define ccfi_secret __unused__
#define ccfi_gate __unused__

#endif

/* Sign a ucontext_t again, after an edit of its rip, rsp or rbp.  */
#ifdef __CCFI_PINNED__
#define ccfi_sign_context __ccfi_sign_context
#else
static __inline__ void
ccfi_sign_context (void *context)
{
  (void)context;
}
#endif

#endif
