/* Answers that hold until the process gains or loses evidence.
   SPDX-License-Identifier: MIT  */

#include "libccfi/evidence/memo.h"

#include "libccfi/modules/modules.h"

/* To overwrite these brings back only answers that once were true.  */
static uint64_t facts_learnt, hardened_changes;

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

void
ccfi_note_hardened_change (void)
{
  __atomic_fetch_add (&hardened_changes, 1, __ATOMIC_RELEASE);
}

bool
ccfi_answer (struct ccfi_block question, enum ccfi_validity validity,
	     ccfi_question *ask, const void *data)
{
  uint64_t generation = 0;
  if (validity == CCFI_UNTIL_ANY_CHANGE)
    generation = ccfi_evidence_generation () >> 33;
  else if (validity == CCFI_UNTIL_HARDENED_CHANGE)
    generation = __atomic_load_n (&hardened_changes, __ATOMIC_ACQUIRE);

  /* The generation is the attacker's to choose, so it has bits of its own.  */
  struct ccfi_block no
      = { question.low, generation << 33 | (uint32_t)question.high };
  struct ccfi_block yes = { no.low, no.high | (uint64_t)1 << 32 };
  if (ccfi_known_p (yes))
    return true;
  if (ccfi_known_p (no))
    return false;
  bool answer = ask (data);
  ccfi_learn (answer ? yes : no);
  return answer;
}

bool
ccfi_answer_for (const struct ccfi_module *module, enum ccfi_claim claim,
		 enum ccfi_validity validity, ccfi_question *ask)
{
  /* Beyond the list's capacity, nothing tells a module from its successor.  */
  if (!module->permanent && !module->digest)
    validity = CCFI_UNTIL_ANY_CHANGE;
  return ccfi_answer (ccfi_fact (claim, module->start,
				 (uintptr_t)module->digest / CCFI_PAGE_SIZE),
		      validity, ask, module);
}
