/* The routines that move the key between the registers and a signal frame.
   All signals are blocked while they run.  VECTORS is a frame's xmm0.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_PINNED_SIGNAL_FRAMES_H
#define CCFI_PINNED_SIGNAL_FRAMES_H

#include "libccfi/wrappers/signal-context.h"

#include <ucontext.h>

/* The trampoline has found the key, and calls this to hide it in FRAME and in
   the frames that FRAME is stacked on, up to OUTERMOST.  */
void ccfi_conceal_frames (ucontext_t *frame, const ucontext_t *outermost,
			  bool had_key);

bool ccfi_holds_key_p (const void *vectors);

/* Zero the words that equal their part of the key.  */
void ccfi_scrub_key (void *vectors);

/* Encrypt xmm4 for code that resumes at RIP, and put its tag in xmm5.  */
void ccfi_hide_block (void *vectors, uintptr_t rip);

/* Undo that, put the key back and resume FRAME.  If xmm4 or its tag has
   changed, return instead or, if REGARDLESS, resume with xmm4 cleared.  */
void ccfi_resume (ucontext_t *frame, uintptr_t rip, bool regardless);

/* The code that ccfi_resume goes through after sigreturn.  */
extern const char ccfi_resume_stub[] CCFI_INTERNAL;
extern const char ccfi_resume_stub_end[] CCFI_INTERNAL;

#endif
