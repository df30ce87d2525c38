/* Walking the layout that the compiler gives for an object.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_OBJECTS_H
#define CCFI_OBJECTS_H

#include "libccfi/support/runtime.h"

#define CCFI_FOR_EACH_RUN(run, layout)                                 \
  for (const struct ccfi_run *run = (const struct ccfi_run *)(layout); \
       (run)->count; (run)++)

#define CCFI_FOR_EACH_SLOT(at, run)                            \
  for (size_t at = (run)->offset, left_ = (run)->count; left_; \
       (at) += (run)->stride, left_--)

static inline const char *
ccfi_layout_name (const char *layout)
{
  const struct ccfi_run *last = (const struct ccfi_run *)layout;
  while (last->count)
    last++;
  return (const char *)(last + 1);
}

#endif
