/* The first instructions of a gate.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_GATES_H
#define CCFI_GATES_H

#include "plugin/gcc.h"

namespace ccfi
{

/* If the current function is a gate, write them to FILE.  */
void write_gate_stub (FILE *file);

} // namespace ccfi

#endif
