/* What the runtime may say, under a MAC, about a subject address and an
   object. SPDX-License-Identifier: MIT  */

#ifndef CCFI_CLAIMS_H
#define CCFI_CLAIMS_H

/* The first few are for assembly too.  Each starts a chain of two blocks, or
   hides data, so none may be given to ccfi_mac.  */
#define CCFI_CLAIM_JUMP_BUFFER 0
#define CCFI_CLAIM_USER_CONTEXT 1
#define CCFI_CLAIM_HIDDEN_TAG 2
#define CCFI_CLAIM_HIDDEN_PAD 3
#define CCFI_CLAIM_LIGHT_FRAME 0x100

/* The subject may be called with the object for a type hash.  */
#define CCFI_CLAIM_CALLABLE 4

/* The object is a pointer that passed its check at the subject site.  */
#define CCFI_CLAIM_SEALED 0x101

/* No claim: the object is a counter, and its encryption is random bits.  */
#define CCFI_CLAIM_RANDOM_BITS 0x1ff

#ifndef __ASSEMBLER__
enum ccfi_claim
{
  CCFI_CLAIM_VTABLE = 5,    /* Fit for the class that the object names.  */
  CCFI_CLAIM_OWNED_BY_BASE, /* A function or vtable of the base system.  */
  CCFI_CLAIM_EXCUSED, /* It needs no tag in the slots that the object says. */
  CCFI_CLAIM_ALLOWED, /* Callable as any type, since dlsym has answered it.  */
  CCFI_CLAIM_VTT_ENTRY, /* The object is a constant slot that holds it.  */
  CCFI_CLAIM_UNTYPED_CONSTANT, /* No record describes this read-only slot.  */
  CCFI_CLAIM_THREAD_INITIAL,   /* The initial value of a thread-local slot.  */
  CCFI_CLAIM_SIGNAL_HANDLER,
  CCFI_CLAIM_SIGNAL_CONTEXT,
  CCFI_CLAIM_SIGNAL_LAYOUT,
  CCFI_CLAIM_SIGNAL_RIGHTS,
  CCFI_CLAIM_SIGNAL_RESTORER,
  CCFI_CLAIM_SIGNAL_DIGEST,
  CCFI_CLAIM_STEP_TAG, /* For the state of a routine that is stepped.  */
  CCFI_CLAIM_STEP_PAD,
  CCFI_CLAIM_SIGNAL_IN_GUARD, /* The frame's registers are not the key.  */
  CCFI_CLAIM_REPORTED,	      /* In audit mode, of a site.  */
  CCFI_CLAIM_FUNCTION_TYPE,   /* The object is its definition's hash.  */
  CCFI_CLAIM_SIGNAL_REGISTER, /* A term in the digest of a frame.  */
  CCFI_CLAIM_NO_SIGNAL_MASK,  /* A sandbox kills on rt_sigprocmask.  */
  CCFI_CLAIM_JUMP_PLACE,      /* Under abi=sysv, the two halves of the tag */
  CCFI_CLAIM_JUMP_FRAME,      /* of a jmp_buf.  */
  CCFI_CLAIM_STOCK_SETJMP,    /* Stock code may have called it from there.  */
  CCFI_CLAIM_SANDBOXED,	      /* Hardened code has set a seccomp filter.  */
  CCFI_CLAIM_OLD_HANDLER,     /* The kernel has handed it back.  */
  /* Of the module that starts at the subject.  */
  CCFI_CLAIM_LOOKED_UP,
  CCFI_CLAIM_SEEN_TO_WRITE,
  /* Questions; see evidence/memo.h.  */
  CCFI_CLAIM_STOCK_CODE,
  CCFI_CLAIM_STOCK_CALLERS,
  CCFI_CLAIM_LOOKED_UP_UNSEEN,
  CCFI_CLAIM_SOURCE,
  CCFI_CLAIM_WRITER,
  CCFI_CLAIM_EXPOSED,
  CCFI_CLAIM_CODE_FITS,
  CCFI_CLAIM_CONSTRUCTS,
  CCFI_CLAIM_COPIED,
  CCFI_CLAIM_LOOKS_UP,
  CCFI_CLAIM_NO_RTTI,
  CCFI_CLAIM_LINKS_AS_CXX,
  CCFI_CLAIM_IMPORTED,
  CCFI_CLAIM_ACCOUNTED_FOR,
  CCFI_CLAIM_HARDENED_SYMBOL,
  CCFI_CLAIM_EXPOSED_WITHOUT_OPS,
  CCFI_CLAIM_DATA_LISTED,
  /* These are only ever recent; see facts.h.  */
  CCFI_CLAIM_NO_LATE_MODULE,
  CCFI_CLAIM_GENERATED_EXCUSED,
  /* The subject is in such a list of a module's; see modules/index.h.  */
  CCFI_CLAIM_LISTED_PIECE,
  CCFI_CLAIM_LISTED_NAMED,
  CCFI_CLAIM_LISTED_RELOCATED,
  CCFI_CLAIM_LISTED_EDGES,
  CCFI_CLAIM_LISTED_SYMBOL
};
#endif

#endif
