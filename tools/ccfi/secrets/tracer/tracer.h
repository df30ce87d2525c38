/* The tracer of ccfi-secrets, a tool for Valgrind.  It follows each byte that
   is derived from a secret, and tells where such bytes go, and in which calls.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_TRACER_H
#define CCFI_TRACER_H

#include <pub_tool_basics.h>

#include <pub_tool_debuginfo.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_machine.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_threadstate.h>
#include <pub_tool_tooliface.h>

/* A taint has a bit for each byte of a value, set if that is derived.  */
typedef ULong taint;

static inline taint
whole_taint (UWord size)
{
  return (1ULL << size) - 1;
}

/* calls.c  */

enum role
{
  ORDINARY,
  MALLOC,
  CALLOC,
  MEMALIGN,
  REALLOC,
  MMAP,
  FREE
};

struct function
{
  struct function *next; /* These two are for the hash table.  */
  Addr entry;
  Addr offset; /* As the module's file has it.  */
  const HChar *name, *module;
  enum role role;
  Bool runtime;
  Bool derives; /* Its secret blocks are no labelled ones.  */
  /* Bit 0 if its result is public, and bit N if what argument N points at is.
   */
  UInt public;
};

/* What has happened in a context, outside every gate.  */
enum event
{
  TOUCHED = 1, /* Its code has used memory that is secret, or must be.  */
  HELD = 2,    /* Its frame has been given derived data.  */
  /* The rest count in gates too.  */
  SENT = 4,    /* It has given derived data to the kernel.  */
  STRAYED = 8, /* It has put some in memory that has no name.  */
  FILLED = 16  /* It has written to a label.  */
};

/* A function, and the calls that lead to it.  */
struct context
{
  struct context *parent, *first_child, *sibling;
  const struct function *function;
  UInt number;
  UInt events;
  /* If its block or its frame has derived data, what first wrote that.  */
  const struct context *block_writer, *frame_writer;
};

extern struct context root_context;
extern Addr gate_stacks, gate_stacks_size;
extern ULong crossings;

/* Return the function that starts at ENTRY, or null.  */
const struct function *function_at (Addr entry);

void enter_function (const struct function *function);
void leave_function (void);
void start_thread (ThreadId parent, ThreadId child);

/* These are about the running thread.  */
struct context *current_context (void);
Bool in_gate_p (void);
Bool in_allocator_p (void);
Bool in_runtime_p (void);
Bool public_p (Addr address);

/* Return the context whose frame has ADDRESS, on any thread, or null.  */
struct context *frame_owner (Addr address);

/* Return the context that allocated the block around ADDRESS, or null.  */
struct context *block_owner (Addr address);

/* Whether libccfi is making a secret block for a function that derives.  */
Bool making_derived_block_p (void);

/* memory.c  */

enum standing
{
  PLAIN = 0,
  DERIVED = 1,
  SECRET = 2,
  LABELLED = 4 /* It is secret, and all that is read from it is derived.  */
};

void set_standing (Addr start, SizeT size, UChar standing);
void forget (Addr start, SizeT size);
taint load (Addr address, UWord size, taint of_address);
void store (Addr address, UWord size, taint of_value);
void kernel_reads (CorePart part, ThreadId thread, const HChar *what,
		   Addr start, SizeT size);
void kernel_wrote (CorePart part, ThreadId thread, Addr start, SizeT size);

/* instrument.c  */

IRSB *instrument (VgCallbackClosure *closure, IRSB *block,
		  const VexGuestLayout *layout, const VexGuestExtents *extents,
		  const VexArchInfo *host, IRType guest_word,
		  IRType host_word);

/* The running thread's SIZE bytes of registers at OFFSET are clean.  */
void clean_registers (PtrdiffT offset, SizeT size);

/* main.c  */

/* Whether the options have NAME under KIND.  Return the rest of that word.  */
const HChar *option_for (const HChar *kind, const HChar *name);

/* WRITER has put derived data in the variable NAME of MODULE.  */
void note_variable (const HChar *name, const HChar *module,
		    const struct context *writer);

#endif
