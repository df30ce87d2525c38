/* Running code outside the gate that the thread is in, and coming back.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_EXCURSIONS_H
#define CCFI_EXCURSIONS_H

#include "libccfi/sysv/secrets/gates.h"

/* What such code may see.  It lies at the top of its stack.  */
struct __attribute__ ((aligned (64))) ccfi_excursion
{
  ucontext_t context;
  union
  {
    siginfo_t signal;
    pthread_attr_t attributes;
  };
  pthread_t thread;
};

/* Block all signals, and return an excursion whose context is that of the
   gate's caller, with the mask that the thread had.  It lies below that
   caller or, if asked and there is one, on the alternate stack.  */
struct ccfi_excursion *ccfi_begin_excursion (bool on_alternate_stack);

#endif
