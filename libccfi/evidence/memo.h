/* Answers that hold until the process gains or loses evidence.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_MEMO_H
#define CCFI_MEMO_H

#include "libccfi/modules/module.h"
#include "libccfi/tags/facts.h"

/* Return a number that changes with the modules, and with what is known of
   them.  */
uint64_t ccfi_evidence_generation (void);

/* Learn FACT, which may change such answers.  */
void ccfi_learn_evidence (struct ccfi_block fact);

/* A hardened module has come, or is known better.  */
void ccfi_note_hardened_change (void);

/* How long an answer holds.  */
enum ccfi_validity
{
  CCFI_FOR_GOOD,
  CCFI_UNTIL_HARDENED_CHANGE,
  CCFI_UNTIL_ANY_CHANGE
};

typedef bool ccfi_question (const void *data);

/* Return what ASK says of DATA.  QUESTION is a fact that stands for both, and
   whose object has 32 bits.  */
bool ccfi_answer (struct ccfi_block question, enum ccfi_validity validity,
		  ccfi_question *ask, const void *data);

/* Return what ASK, which CLAIM stands for, says of MODULE.  */
bool ccfi_answer_for (const struct ccfi_module *module, enum ccfi_claim claim,
		      enum ccfi_validity validity, ccfi_question *ask);

#endif
