/* Short names for what GCC offers.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_COMPILER_H
#define CCFI_COMPILER_H

#define CCFI_EXPORT __attribute__ ((visibility ("default")))
#define CCFI_INTERNAL __attribute__ ((visibility ("hidden")))
/* Most programs never run it, so few-pages.ld keeps it out of their memory. */
#define CCFI_COLD __attribute__ ((cold))
/* The other models may call malloc.  */
#define CCFI_THREAD_LOCAL \
  _Thread_local __attribute__ ((tls_model ("initial-exec")))
#define likely(condition) __builtin_expect (!!(condition), 1)
#define unlikely(condition) __builtin_expect (!!(condition), 0)
#define ARRAY_LENGTH(array) (sizeof (array) / sizeof *(array))

/* The hardened code that called the routine in which this is written.  */
#define CCFI_CALLER() ((uintptr_t)__builtin_return_address (0))

/* Assembly knows where FIELD lies in TYPE by this OFFSET.  */
#define CCFI_CHECK_OFFSET(offset, type, field) \
  _Static_assert (offsetof (type, field) == (offset), #offset)

#endif
