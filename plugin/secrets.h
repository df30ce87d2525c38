/* Which functions are gates and which variables secret, and where those go.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_SECRETS_H
#define CCFI_SECRETS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* If its attribute or the list makes FNDECL a gate, keep its body in one
   piece, and out of its callers.  */
void settle_gate (tree fndecl);

/* Whether that has been done.  */
bool gate_p (tree fndecl);

/* A callback that keeps the value of DECL out of the code if it is secret. */
void note_secret (void *decl, void *);

/* Whether that has been done for VARIABLE, or for any that the unit knows.  */
bool secret_p (tree variable);
bool unit_has_secrets_p ();

/* A callback that gives the secret variables their sections.  */
void place_secrets (void *, void *);

/* Whether VARIABLE is in one of those.  */
bool among_secrets_p (tree variable);

/* Put guard pages around them, and describe them in records.  */
void record_secrets ();

} // namespace ccfi

#endif
