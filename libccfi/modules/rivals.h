/* Two runtimes must never share a process.  Each would refuse the other's
   tags, and leave the other's key in its signal frames.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_RIVALS_H
#define CCFI_RIVALS_H

#include "libccfi/modules/module.h"

/* End the process, naming MODULE, if it needs another version of libccfi.  */
void ccfi_refuse_other_version (const struct ccfi_module *module);

/* Likewise if it uses a copy other than this one.  Do not ask about those of
   other namespaces, which each have their own libc too.  */
void ccfi_refuse_other_copy (const struct ccfi_module *module);

/* Or if the libraries cannot see the sigaction of the runtime in PROGRAM.
   Their handlers' frames would then show the key.  */
void ccfi_refuse_hidden_sigaction (const struct ccfi_module *program);

#endif
