/* The standing of each byte of memory, and what its use means.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tracer.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_vki.h>

enum
{
  LEVEL_BITS = 16,
  LEVEL_SIZE = 1 << LEVEL_BITS
};

/* A tree over 48 bits.  Where it has no leaf, all is plain.  */
static UChar **levels[LEVEL_SIZE];

static UChar *
standing_at (Addr address, Bool make)
{
  UChar ***middle = &levels[(UShort)(address >> 2 * LEVEL_BITS)];
  if (!*middle && make)
    *middle = (UChar **)VG_ (calloc) ("middle", LEVEL_SIZE, sizeof **middle);
  if (!*middle)
    return NULL;
  UChar **leaf = &(*middle)[(UShort)(address >> LEVEL_BITS)];
  if (!*leaf && make)
    *leaf = VG_ (calloc) ("leaf", LEVEL_SIZE, 1);
  return *leaf ? &(*leaf)[(UShort)address] : NULL;
}

static SizeT
part_in_leaf (Addr start, SizeT size)
{
  SizeT room = LEVEL_SIZE - (UShort)start;
  return size < room ? size : room;
}

void
set_standing (Addr start, SizeT size, UChar standing)
{
  for (SizeT part; size; start += part, size -= part)
    {
      part = part_in_leaf (start, size);
      UChar *first = standing_at (start, standing != PLAIN);
      if (first)
	VG_ (memset) (first, standing, part);
    }
}

void
forget (Addr start, SizeT size)
{
  set_standing (start, size, PLAIN);
}

/* Return the union of their standings.  */
static UChar
standing_of (Addr start, SizeT size)
{
  UChar all = PLAIN;
  for (SizeT part; size; start += part, size -= part)
    {
      part = part_in_leaf (start, size);
      const UChar *first = standing_at (start, False);
      for (SizeT i = 0; first && i < part; i++)
	all |= first[i];
    }
  return all;
}

static void
note_touch (void)
{
  if (!in_gate_p () && !in_allocator_p ())
    current_context ()->events |= TOUCHED;
}

/* A labelled structure may have pointers beside its key.  */
static Bool
pointer_at_p (Addr address)
{
  return VG_ (am_is_valid_for_client) (address, sizeof (Addr), VKI_PROT_READ)
	 && VG_ (am_is_valid_for_client) (*(const Addr *)address, 1,
					  VKI_PROT_READ);
}

static Bool
table_at_p (Addr address, UWord size)
{
  const NSegment *segment = VG_ (am_find_nsegment) (address);
  return segment && !segment->hasW
	 && !(size == sizeof (Addr) && pointer_at_p (address));
}

taint
load (Addr address, UWord size, taint of_address)
{
  UChar all = standing_of (address, size);
  if (all == PLAIN)
    return of_address && table_at_p (address, size) ? whole_taint (size) : 0;
  if (all & SECRET)
    note_touch ();

  taint found = 0;
  for (UWord i = 0; i < size; i++)
    {
      UChar standing = standing_of (address + i, 1);
      if (standing & LABELLED ? !pointer_at_p ((address + i) & -sizeof (Addr))
			      : standing & DERIVED)
	found |= 1ULL << i;
    }
  return found;
}

/* Derived data has reached ADDRESS, which is ordinary memory.  */
static void
note_leak (Addr address)
{
  struct context *writer = current_context ();
  struct context *owner = frame_owner (address);
  const HChar *name, *module;
  PtrdiffT offset;
  DiEpoch now = VG_ (current_DiEpoch) ();
  if (owner)
    {
      owner->events |= HELD;
      if (!owner->frame_writer)
	owner->frame_writer = writer;
      return;
    }
  owner = block_owner (address);
  /* The loader maps a library's variables too.  */
  if (owner && owner->function->role == MMAP
      && VG_ (DebugInfo_sect_kind) (NULL, address) != Vg_SectUnknown)
    owner = NULL;
  if (owner)
    {
      if (!owner->block_writer)
	owner->block_writer = writer;
    }
  else if (in_runtime_p ())
    return;
  else if (VG_ (DebugInfo_sect_kind) (&module, address) != Vg_SectUnknown
	   && VG_ (get_datasym_and_offset) (now, address, &name, &offset))
    note_variable (name, module, writer);
  else
    writer->events |= STRAYED;
  note_touch ();
}

void
store (Addr address, UWord size, taint of_value)
{
  UChar all = standing_of (address, size);
  if (all == PLAIN && !of_value)
    return;
  if (all & LABELLED)
    current_context ()->events |= FILLED;
  if (all & SECRET)
    note_touch ();
  else if (of_value && address - gate_stacks >= gate_stacks_size
	   && !in_allocator_p ())
    {
      Addr first = address + __builtin_ctzll (of_value);
      if (public_p (first))
	of_value = 0;
      else
	note_leak (first);
    }
  for (UWord i = 0; i < size; i++)
    {
      UChar *standing = standing_at (address + i, True);
      *standing = (*standing & ~DERIVED) | (of_value >> i & DERIVED);
    }
}

void
kernel_reads (CorePart part, ThreadId thread, const HChar *what, Addr start,
	      SizeT size)
{
  (void)what;
  if (part != Vg_CoreSysCall || thread != VG_ (get_running_tid) ())
    return;
  UChar all = standing_of (start, size);
  if (all & SECRET)
    note_touch ();
  if (all & (DERIVED | LABELLED))
    current_context ()->events |= SENT;
}

void
kernel_wrote (CorePart part, ThreadId thread, Addr start, SizeT size)
{
  if (!(standing_of (start, size) & SECRET))
    forget (start, size);
  else if (part == Vg_CoreSysCall && thread == VG_ (get_running_tid) ())
    note_touch ();
}
