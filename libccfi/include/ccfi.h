/* What a program can tell CCFI.  Without the plugin, all of it is harmless and
   needs no library.  See ccfi.h(3).
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_H
#define CCFI_H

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
#ifdef __cplusplus
}
#endif

/* Sign the pointer that SLOT points at, as it is now.  */
#define ccfi_macptr __ccfi_macptr

/* Stop the program unless the pointer that SLOT points at is as signed.  */
#define ccfi_checkptr __ccfi_checkptr

/* memcpy that carries valid pointers along, whatever the options say.  */
#define ccfi_memcpy __ccfi_memmove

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

/* Each attribute becomes one that fits in the same places and does nothing. */
#define no_ccfi __unused__
#define ccfi_loose __unused__
#define ccfi_protected __unused__
#define ccfi_guarded __unused__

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
