/* Each thread's calls, and the blocks that they allocate.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tracer.h"

#include <libvex_guest_amd64.h>
#include <pub_tool_hashtable.h>
#include <pub_tool_options.h>
#include <pub_tool_rangemap.h>
#include <pub_tool_vki.h>

#define REGISTER(name) offsetof (VexGuestAMD64State, guest_##name)

enum
{
  ARGUMENTS = 6,
  RED_ZONE = 128
};

struct frame
{
  struct context *context;
  Word depth; /* Where its return address is; see depth_of.  */
  Addr arguments[ARGUMENTS];
  /* What holds for it or a caller.  */
  Bool in_allocator, in_runtime, has_public;
};

struct thread
{
  struct frame *frames;
  UInt count, room;
  Bool was_in_gate; /* At its last return.  */
};

struct context root_context;
Addr gate_stacks, gate_stacks_size;
ULong crossings;

static struct thread *threads;
/* From each byte of a block to the context that allocated it.  */
static RangeMap *blocks;

static enum role
role_of (const HChar *name)
{
  static const struct
  {
    const HChar *name;
    enum role role;
  } known[] = { { "malloc", MALLOC },	  { "calloc", CALLOC },
		{ "memalign", MEMALIGN }, { "aligned_alloc", MEMALIGN },
		{ "realloc", REALLOC },	  { "free", FREE },
		{ "mmap", MMAP },	  { "mmap64", MMAP },
		{ "munmap", FREE } };
  SizeT length = VG_ (strcspn) (name, "@");
  for (SizeT i = 0; i < sizeof known / sizeof *known; i++)
    if (VG_ (strncmp) (name, known[i].name, length) == 0
	&& !known[i].name[length])
      return known[i].role;
  return ORDINARY;
}

const struct function *
function_at (Addr entry)
{
  static VgHashTable *known;
  if (!known)
    known = VG_ (HT_construct) ("functions");
  DiEpoch now = VG_ (current_DiEpoch) ();
  const DebugInfo *module = VG_ (find_DebugInfo) (now, entry);
  const HChar *name;
  if (!module || !VG_ (get_fnname_if_entry) (now, entry, &name)
      || VG_ (strstr) (name, ".cold"))
    return NULL;
  struct function *function = VG_ (HT_lookup) (known, entry);
  if (function && VG_ (strcmp) (function->name, name) == 0)
    return function;

  /* Another module may have had this address.  */
  VG_ (HT_remove) (known, entry);
  const HChar *public = option_for ("--public=", name);
  function = VG_ (malloc) ("function", sizeof *function);
  *function = (struct function){
    .entry = entry,
    .offset = entry - VG_ (DebugInfo_get_text_bias) (module),
    .name = VG_ (strdup) ("name", name),
    .module = VG_ (strdup) ("module", VG_ (DebugInfo_get_filename) (module)),
    .role = role_of (name),
    .runtime
    = VG_ (strncmp) (name + VG_ (strspn) (name, "_"), "ccfi_", 5) == 0,
    .derives = option_for ("--alloc=", name) != NULL,
    .public = public ? VG_ (strtoll10) (public, NULL) : 0
  };
  VG_ (HT_add_node) (known, function);
  return function;
}

static Addr
register_at (PtrdiffT offset)
{
  Addr value;
  VG_ (get_shadow_regs_area) (VG_ (get_running_tid) (), (UChar *)&value, 0,
			      offset, sizeof value);
  return value;
}

/* A gate's stack counts as deeper than any other.  */
static Word
depth_of (Addr address)
{
  Addr offset = address - gate_stacks;
  return (Word)(offset < gate_stacks_size ? offset - gate_stacks_size
					  : address);
}

Bool
in_gate_p (void)
{
  return depth_of (VG_ (get_SP) (VG_ (get_running_tid) ())) < 0;
}

void
start_thread (ThreadId parent, ThreadId child)
{
  (void)parent;
  if (!threads)
    {
      threads = VG_ (calloc) ("threads", VG_N_THREADS, sizeof *threads);
      blocks = VG_ (newRangeMap) (VG_ (malloc), "blocks", VG_ (free), 0);
    }
  threads[child].count = 0;
}

static struct thread *
running (void)
{
  return &threads[VG_ (get_running_tid) ()];
}

static const struct frame *
innermost (void)
{
  static const struct frame none = { .context = &root_context };
  const struct thread *thread = running ();
  return thread->count ? &thread->frames[thread->count - 1] : &none;
}

struct context *
current_context (void)
{
  return innermost ()->context;
}

Bool
in_allocator_p (void)
{
  return innermost ()->in_allocator;
}

Bool
in_runtime_p (void)
{
  return innermost ()->in_runtime;
}

/* Recursion makes no new contexts, since the outer call covers the inner.  */
static struct context *
callee_context (struct context *caller, const struct function *function)
{
  static UInt count;
  for (struct context *each = caller->first_child; each; each = each->sibling)
    if (each->function == function)
      return each;
  for (struct context *each = caller; each; each = each->parent)
    if (each->function == function && !function->runtime)
      return each;
  struct context *fresh = VG_ (malloc) ("context", sizeof *fresh);
  *fresh = (struct context){ .parent = caller,
			     .sibling = caller->first_child,
			     .function = function,
			     .number = ++count };
  return caller->first_child = fresh;
}

struct context *
block_owner (Addr address)
{
  UWord first, last, owner;
  VG_ (lookupRangeMap) (&first, &last, &owner, blocks, address);
  return (struct context *)owner;
}

/* Return whose block it was.  */
static struct context *
drop_block (Addr start)
{
  UWord first, last, owner;
  VG_ (lookupRangeMap) (&first, &last, &owner, blocks, start);
  if (owner)
    VG_ (bindRangeMap) (blocks, first, last, 0);
  return (struct context *)owner;
}

static void
note_block (const struct frame *call, Addr start)
{
  const Addr *arguments = call->arguments;
  enum role role = call->context->function->role;
  SizeT size = role == MALLOC	? arguments[0]
	       : role == CALLOC ? arguments[0] * arguments[1]
				: arguments[1];
  if (role == FREE || (Word)start <= 0 || !size
      || (role == MMAP && !(arguments[3] & VKI_MAP_ANONYMOUS)))
    return;
  struct context *owner = role == REALLOC ? drop_block (arguments[0]) : NULL;
  if (!owner)
    forget (start, size);
  VG_ (bindRangeMap) (blocks, start, start + size - 1,
		      (UWord)(owner ? owner : call->context));
}

/* A jump, or an exception, leaves frames without a return.  */
static void
drop_frames_below (struct thread *thread, Word depth)
{
  while (thread->count && thread->frames[thread->count - 1].depth < depth)
    thread->count--;
}

void
enter_function (const struct function *function)
{
  static const PtrdiffT places[ARGUMENTS]
      = { REGISTER (RDI), REGISTER (RSI), REGISTER (RDX),
	  REGISTER (RCX), REGISTER (R8),  REGISTER (R9) };
  Word depth = depth_of (register_at (REGISTER (RSP)));
  struct thread *thread = running ();
  drop_frames_below (thread, depth);
  struct frame frame = *innermost ();
  struct context *context = callee_context (frame.context, function);
  /* A loop may begin at a function's entry.  */
  if (context == frame.context && depth == frame.depth)
    return;
  frame.context = context;
  frame.depth = depth;
  for (int i = 0; i < ARGUMENTS; i++)
    frame.arguments[i] = register_at (places[i]);
  if (function->role == FREE)
    drop_block (frame.arguments[0]);
  frame.in_allocator |= function->role != ORDINARY;
  frame.in_runtime
      = function->runtime
	|| (frame.in_runtime && VG_ (strstr) (function->module, "/libc"));
  frame.has_public |= function->public != 0;

  if (thread->count == thread->room)
    thread->frames
	= VG_ (realloc) ("frames", thread->frames,
			 (thread->room += thread->room + 64) * sizeof frame);
  thread->frames[thread->count++] = frame;
}

/* Had the function been a gate, it would have wiped these.  */
static void
clean_scratch (void)
{
  clean_registers (REGISTER (RCX), 8);
  clean_registers (REGISTER (RSI), REGISTER (R12) - REGISTER (RSI));
  clean_registers (REGISTER (YMM2), REGISTER (YMM16) - REGISTER (YMM2));
}

static void
clean_result (void)
{
  clean_registers (REGISTER (RAX), 8);
  clean_registers (REGISTER (RDX), 8);
  clean_registers (REGISTER (YMM0), REGISTER (YMM2) - REGISTER (YMM0));
}

void
leave_function (void)
{
  struct thread *thread = running ();
  Word depth = depth_of (register_at (REGISTER (RSP)));
  crossings += depth < 0 && !thread->was_in_gate;
  thread->was_in_gate = depth < 0;
  drop_frames_below (thread, depth - (Word)sizeof (Addr));
  while (thread->count && thread->frames[thread->count - 1].depth < depth)
    {
      const struct frame *frame = &thread->frames[--thread->count];
      const struct function *function = frame->context->function;
      if (function->role != ORDINARY && !in_allocator_p ())
	note_block (frame, register_at (REGISTER (RAX)));
      if (function->public)
	clean_result ();
      if (depth >= 0 && !frame->in_runtime)
	clean_scratch ();
    }
}

static struct context *
owner_in (const struct thread *thread, Addr address)
{
  for (UInt i = thread->count; i--;)
    if (thread->frames[i].depth > (Word)address)
      return thread->frames[i].context;
  return NULL;
}

struct context *
frame_owner (Addr address)
{
  ThreadId thread;
  Addr low, high;
  VG_ (thread_stack_reset_iter) (&thread);
  while (VG_ (thread_stack_next) (&thread, &low, &high))
    {
      /* In a gate, the rest of the stack ends at that gate's own frame.  */
      if (depth_of (low) < 0)
	low = high - VG_ (thread_get_stack_size) (thread);
      if (address >= low - RED_ZONE && address <= high)
	return owner_in (&threads[thread], address);
    }
  return NULL;
}

/* Whether the byte at ADDRESS belongs to the object that the one at START
   does, for all that we know.  */
static Bool
same_object_p (Addr start, Addr address)
{
  struct context *owner = frame_owner (start);
  if (owner)
    return owner == frame_owner (address);
  UWord first, last, block;
  VG_ (lookupRangeMap) (&first, &last, &block, blocks, start);
  if (block)
    return address <= last;
  const HChar *name;
  PtrdiffT near, far;
  DiEpoch now = VG_ (current_DiEpoch) ();
  return VG_ (get_datasym_and_offset) (now, start, &name, &near)
	 && VG_ (get_datasym_and_offset) (now, address, &name, &far)
	 && start - near == address - far;
}

/* A buffer goes on to the end of its object, or to the next argument.  */
static Bool
public_in_p (const struct frame *frame, Addr address)
{
  UInt public = frame->context->function->public;
  Addr nearest = 0;
  for (int i = 0; i < ARGUMENTS; i++)
    if (frame->arguments[i] <= address && frame->arguments[i] > nearest)
      nearest = frame->arguments[i];
  for (int i = 0; nearest && i < ARGUMENTS; i++)
    if (frame->arguments[i] == nearest && public >> (i + 1) & 1)
      return same_object_p (nearest, address);
  return False;
}

Bool
public_p (Addr address)
{
  const struct thread *thread = running ();
  for (UInt i = thread->count; i && thread->frames[i - 1].has_public; i--)
    if (public_in_p (&thread->frames[i - 1], address))
      return True;
  return False;
}

Bool
making_derived_block_p (void)
{
  const struct thread *thread = running ();
  for (UInt i = thread->count; i--;)
    if (!thread->frames[i].in_runtime)
      return thread->frames[i].context->function->derives;
  return False;
}
