/* The routines of libc that are told how many bytes to move.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_DATA_TRANSFERS_H
#define CCFI_DATA_TRANSFERS_H

#include "gimple-passes/data/objects.h"

namespace ccfi
{

/* Whether NAME is one of NAMES, each of which has a space on either side.  */
bool among_p (const char *names, const std::string &name);

bool integer_argument_p (gcall *call, int index);

/* As mark_data_argument, if CALL is to such a routine.  */
std::optional<bool> mark_transfer (gcall *call, unsigned index, tree pointer,
				   const data_object &object);

} // namespace ccfi

#endif
