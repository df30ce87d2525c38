/* A set of signed facts in writable memory: verdicts that were slow to reach,
   and things that only their witness could know.  Corrupting the set loses
   facts, and cannot add any.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_FACTS_H
#define CCFI_FACTS_H

#include "libccfi/tags/claims.h"
#include "libccfi/tags/mac.h"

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

/* Likewise for facts of which there may be no end.  Only the latest stay.  */
bool ccfi_recent_p (struct ccfi_block fact);
void ccfi_note_recent (struct ccfi_block fact);

#endif
