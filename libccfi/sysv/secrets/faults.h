/* Uses of a secret outside every gate.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SECRETS_FAULTS_H
#define CCFI_SECRETS_FAULTS_H

#include "libccfi/support/secrets.h"

/* See to it that they reach the trampoline.  */
void ccfi_watch_faults (void);

/* From now on, some may lie outside our own mapping and the modules.  */
void ccfi_expect_secret_mappings (void);

/* If signal NUMBER is about one, report that.  Return whether it is, and so
   is none of the program's business.  */
bool ccfi_settle_trespass (int number, ucontext_t *frame);

#endif
