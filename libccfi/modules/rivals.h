/* Two runtimes must never share a process.  Each would refuse the other's
   tags, and leave the other's key in its signal frames.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_RIVALS_H
#define CCFI_RIVALS_H

#include "libccfi/modules/module.h"

/* End the process, naming MODULE, if it uses another runtime than this.  */
void ccfi_refuse_rival (const struct ccfi_module *module);

#endif
