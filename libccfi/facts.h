/* A set of signed facts in writable memory: verdicts that were slow to reach,
   and things that only their witness could know.  Corrupting the set loses
   facts, and cannot add any.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_FACTS_H
#define CCFI_FACTS_H

#include "vault.h"

/* What the runtime says about a subject address and an object.  */
enum ccfi_claim
{
  CCFI_CLAIM_CALLABLE,
  CCFI_CLAIM_VTABLE,	     /* Fit for the class that the object names.  */
  CCFI_CLAIM_OWNED_BY_BASE,  /* A function or vtable of the base system.  */
  CCFI_CLAIM_STOCK_REACHES,  /* From the subject site, slots of a class.  */
  CCFI_CLAIM_STOCK_ABSENT,   /* Likewise, until another module loads.  */
  CCFI_CLAIM_THREAD_INITIAL, /* The initial value of a thread-local slot.  */
  CCFI_CLAIM_SIGNAL_HANDLER,
  CCFI_CLAIM_SIGNAL_CONTEXT,
  CCFI_CLAIM_SIGNAL_RIGHTS,
  CCFI_CLAIM_REPORTED /* In audit mode, of a site.  */
};

static inline struct ccfi_block
ccfi_fact (enum ccfi_claim claim, uintptr_t subject, uint64_t object)
{
  return (struct ccfi_block){
    ccfi_block_low (subject, CCFI_DOMAIN_RUNTIME, claim), object
  };
}

bool ccfi_known_p (struct ccfi_block fact);

/* Return whether FACT is new.  */
bool ccfi_learn (struct ccfi_block fact);

#endif
