/* Places in the runtime that ccfi-check must find in a stripped file.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_LANDMARKS_H
#define CCFI_LANDMARKS_H

/* The assembly that gives the name NAME to ADDRESS.  Both are strings.  An
   entry is a relative address, and then the name.  */
#define CCFI_LANDMARK(name, address)                  \
  ".pushsection .ccfi.landmarks, \"aR\", @progbits\n" \
  ".balign 4\n"                                       \
  ".long " address " - .\n"                           \
  ".asciz \"" name "\"\n"                             \
  ".balign 4\n"                                       \
  ".popsection\n"

#endif
