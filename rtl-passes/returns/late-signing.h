/* Choosing the paths on which a return address is signed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_LATE_SIGNING_H
#define CCFI_LATE_SIGNING_H

#include "rtl-passes/returns/blocks.h"

namespace ccfi
{

/* A place where a path enters the signed blocks: the start of BLOCK, or PATH
   if that is not null.  */
struct signing_site
{
  basic_block block;
  edge path;
  /* Whether the address may have been signed already.  */
  bool conditional;
  HARD_REG_SET live;
};

/* In the SIGNED blocks the frame has a tag.  In the others the keeper has the
   return address; or, in those AFTER signed ones, it may be 0 to say that the
   frame has a tag.  */
struct signing_plan
{
  block_set signed_blocks;
  block_set after_signed;
  std::vector<signing_site> sites;
  /* The edges out of the signed blocks, where the keeper becomes 0.  */
  std::vector<edge> resumptions;
};

/* Return whether some path past the block of the PROLOGUE is better left
   unsigned.  If so, fill in PLAN.  */
bool plan_late_signing (basic_block prologue, signing_plan &plan);

} // namespace ccfi

#endif
