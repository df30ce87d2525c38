/* Signals in a program that has secrets.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SECRETS_SIGNALS_H
#define CCFI_SECRETS_SIGNALS_H

/* See what the kernel and the handlers so far require of gates.  */
void ccfi_choose_cautions (void);

#endif
