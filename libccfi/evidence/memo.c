/* Answers that hold until the process gains or loses evidence.
   SPDX-License-Identifier: MIT  */

#include "libccfi/evidence/memo.h"

#include "libccfi/modules/modules.h"

/* To overwrite it brings back only answers that once were true.  */
static uint64_t facts_learnt;

uint64_t
ccfi_evidence_generation (void)
{
  return ccfi_mix (ccfi_module_generation (),
		   __atomic_load_n (&facts_learnt, __ATOMIC_ACQUIRE));
}

void
ccfi_learn_evidence (struct ccfi_block fact)
{
  if (!ccfi_known_p (fact))
    {
      ccfi_learn (fact);
      __atomic_fetch_add (&facts_learnt, 1, __ATOMIC_RELEASE);
    }
}

bool
ccfi_answer (struct ccfi_block question, ccfi_question *ask, const void *data)
{
  /* The generation is the attacker's to choose, so it has bits of its own.  */
  struct ccfi_block no = question;
  no.high = ccfi_evidence_generation () >> 33 << 33 | (uint32_t)question.high;
  struct ccfi_block yes = { no.low, no.high | (uint64_t)1 << 32 };
  if (ccfi_known_p (yes))
    return true;
  if (ccfi_known_p (no))
    return false;
  bool answer = ask (data);
  ccfi_learn (answer ? yes : no);
  return answer;
}
