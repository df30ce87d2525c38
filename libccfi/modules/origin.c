/* Whose is the code in a hardened module that has no record?
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/origin.h"

#include "libccfi/modules/digest.h"
#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/late.h"
#include "libccfi/support/variant.h"

#include <string.h>

static bool
within_any_p (const struct ccfi_span *spans, size_t count, uintptr_t address)
{
  for (size_t i = 0; i < count; i++)
    if (ccfi_within_p (spans[i], address))
      return true;
  return false;
}

/* Pairs that share a section make the same hole, but for the markers' bytes.
 */
static void
add_hole (struct ccfi_own_code *own, struct ccfi_span hole)
{
  if (hole.end > hole.start + CCFI_MARKER_PAIRS
      && !within_any_p (own->holes, own->hole_count, hole.start)
      && own->hole_count < sizeof own->holes / sizeof *own->holes)
    own->holes[own->hole_count++] = hole;
}

/* Markers come in link order.  A begin.o after a boundary.o closes a hole.  */
static bool
note_marker (const struct ccfi_piece *piece, void *data)
{
  struct ccfi_own_code *own = data;
  unsigned kind = ccfi_piece_kind (piece);
  unsigned pair = piece->word >> CCFI_RECORD_DETAIL_SHIFT;
  if (kind < CCFI_RECORD_OWN_CODE_BEGINS || pair >= CCFI_MARKER_PAIRS)
    return false;
  struct ccfi_span *span = &own->spans[pair];
  if (kind == CCFI_RECORD_OWN_CODE_ENDS)
    {
      span->end = piece->start;
      if (pair == 0 && !own->first_boundary)
	own->first_boundary = piece->start;
    }
  else if (!span->end)
    span->start = piece->start;
  else
    {
      add_hole (own, (struct ccfi_span){ span->end, piece->start });
      span->end = 0;
    }
  return false;
}

void
ccfi_own_code_of (const struct ccfi_module *module, struct ccfi_own_code *own)
{
  *own = (struct ccfi_own_code){ 0 };
  ccfi_piece_any (module, note_marker, own);
  struct ccfi_span text = own->spans[0];
  own->exact = text.start && text.start < text.end;
  if (!own->exact)
    {
      memset (own->spans, 0, sizeof own->spans);
      own->spans[0].start = module->start;
      own->spans[0].end = text.end && !text.start ? text.end : module->end;
      if (text.start)
	own->hole_count = 0;
    }
}

bool
ccfi_own_code_p (const struct ccfi_own_code *own, uintptr_t address)
{
  return within_any_p (own->spans, CCFI_MARKER_PAIRS, address)
	 && !within_any_p (own->holes, own->hole_count, address);
}

/* Whether the byte at START ends the opcode of a label that ends by END.  */
static bool
before_label_p (uintptr_t start, uintptr_t end)
{
  uint32_t label;
  if (end - start <= sizeof label || *(const uint8_t *)start != 0x80)
    return false;
  memcpy (&label, (const void *)(start + 1), sizeof label);
  return (label & ~CCFI_TYPE_MASK) == CCFI_LABEL;
}

/* Skip labels, traps, zeros and the bytes of long no-ops, from START to at
   most END.  */
static uintptr_t
after_filling (uintptr_t start, uintptr_t end)
{
  static const uint8_t filling[]
      = { 0x00, 0x0f, 0x1f, 0x2e, 0x40, 0x44, 0x66, 0x80, 0x84, 0x90, 0xcc };
  while (start < end
	 && memchr (filling, *(const uint8_t *)start, sizeof filling))
    start += before_label_p (start, end) ? 1 + sizeof (uint32_t) : 1;
  return start;
}

/* Return the first address from START on, and at most END, that is not in what
   assemblers and linkers put between functions.  They jump over long runs.  */
static uintptr_t
after_padding (uintptr_t start, uintptr_t end)
{
  const size_t shortest_run = 8;
  for (start = after_filling (start, end); start + shortest_run < end;)
    {
      const int8_t *code = (const int8_t *)start;
      uintptr_t run = start + (*code == (int8_t)0xeb ? 2 : 5);
      uintptr_t landing = *code == (int8_t)0xeb ? run + code[1]
			  : *code == (int8_t)0xe9
			      ? ccfi_relative_target (start + 1) + 4
			      : 0;
      if (landing < run + shortest_run || after_filling (run, end) < landing)
	break;
      start = after_filling (landing, end);
    }
  return start;
}

struct gap
{
  uintptr_t address;
  uintptr_t end;
};

static bool
shorten_gap (const struct ccfi_piece *piece, void *data)
{
  struct gap *gap = data;
  if (piece->start > gap->address && piece->start < gap->end)
    gap->end = piece->start;
  return false;
}

/* Whether the gap is more than the padding before a function or its own end.
 */
static bool
starts_with_code_p (const struct ccfi_module *module, void *data)
{
  const struct gap *gap = data;
  uintptr_t end = after_padding (gap->address, gap->end);
  for (uintptr_t address = gap->address; address <= end; address++)
    if (address == gap->end || ccfi_unwound_at (module, address).start)
      return false;
  return true;
}

bool
ccfi_unlisted_code_p (const struct ccfi_module *module, uintptr_t address)
{
  struct ccfi_own_code own;
  ccfi_own_code_of (module, &own);
  if (!own.exact || !ccfi_own_code_p (&own, address))
    return false;
  /* At the latest, the marker ends it.  */
  struct gap gap = { address, module->end };
  ccfi_piece_any (module, shorten_gap, &gap);
  return ccfi_late_in_place (module, starts_with_code_p, &gap);
}

bool
ccfi_base_function_p (const struct ccfi_module *module, uintptr_t address)
{
  if (module->role != CCFI_MODULE_HARDENED)
    return module->role != CCFI_MODULE_STOCK;
  if (!(ccfi_module_rights (module, address) & PF_X))
    return false;
  struct ccfi_own_code own;
  ccfi_own_code_of (module, &own);
  return !ccfi_own_code_p (&own, address)
	 && ccfi_unwound_at (module, address).start
	 && !ccfi_piece_at (module, address).start;
}

/* Whether FUNCTION comes from crt1.o, which has the entry point and, in a
   position-dependent program, a stub that only returns.  */
static bool
start_file_function_p (const struct ccfi_module *module, uintptr_t function)
{
  const Elf64_Ehdr *file = (const Elf64_Ehdr *)module->start;
  return function == module->bias + file->e_entry
	 || *(const uint8_t *)function == 0xc3;
}

static bool
toolchain_function_p (const struct ccfi_module *module, uintptr_t function)
{
  return start_file_function_p (module, function)
	 || ccfi_linkage_table_p (function);
}

/* A marker that ends plain text has an unwind entry, and may lie between
   another pair.  */
static bool
marker_p (struct ccfi_span function)
{
  return function.end == function.start + 1
	 && *(const uint8_t *)function.start == 0xcc;
}

/* Another copy's vault is known by lying among the constants.  */
static bool
linked_runtime_p (const struct ccfi_module *module, uintptr_t function)
{
  return !CCFI_RUNTIME_IN_LIBC
	 && (ccfi_runtime_code_p (function, false)
	     || !(ccfi_module_rights (module, function) & PF_X));
}

bool
ccfi_own_function_p (const struct ccfi_module *module,
		     const struct ccfi_own_code *own,
		     struct ccfi_span function)
{
  /* A link without our specs has no markers around the runtime, and a vault
     cannot be read.  */
  if (function.start == function.end
      || linked_runtime_p (module, function.start) || marker_p (function))
    return false;
  if (ccfi_own_code_p (own, function.start))
    return own->exact || !toolchain_function_p (module, function.start);
  /* An ordering file, or a section of its own, may have moved it.  */
  return ccfi_linked_before_p (module, function.start, own->first_boundary)
	 && !toolchain_function_p (module, function.start);
}

struct tally
{
  const struct ccfi_module *module;
  struct ccfi_own_code own;
  size_t hardened;
};

/* Count PIECE if it has an unwind entry.  Return whether it is exempt.  */
static bool
count_hardened (const struct ccfi_piece *piece, void *data)
{
  struct tally *tally = data;
  if (ccfi_hardened_piece_p (piece) && piece->size)
    {
      struct ccfi_span function
	  = ccfi_unwound_at (tally->module, piece->start + piece->size - 1);
      tally->hardened
	  += ccfi_own_function_p (tally->module, &tally->own, function);
    }
  /* A static pinned libc has some too.  */
  return ccfi_piece_kind (piece) == CCFI_RECORD_EXEMPT_FUNCTION
	 && (!CCFI_BASE_IS_HARDENED
	     || ccfi_own_code_p (&tally->own, piece->start));
}

/* Records mostly come in the order of their code, so one pass goes far.  */
static bool
skip_piece (const struct ccfi_piece *piece, void *data)
{
  struct gap *gap = data;
  if (gap->address - piece->start < piece->size)
    gap->address = after_padding (piece->start + piece->size, gap->end);
  return gap->address >= gap->end;
}

/* Whether an instruction in CODE may call or jump out of it, or use a
   variable.  Bytes that only look like one seldom lead into the module.  */
static bool
names_others_p (const struct ccfi_module *module, struct gap code)
{
  const size_t size = sizeof (int32_t);
  for (uintptr_t field = code.address + 1; field + size <= code.end; field++)
    {
      uint8_t before = ((const uint8_t *)field)[-1];
      uintptr_t target = ccfi_relative_target (field) + size;
      const Elf64_Phdr *segment = ccfi_module_segment (module, target);
      unsigned rights = segment ? segment->p_flags : 0;
      if ((before & 0xc7) == 0x05 && rights & PF_W)
	return true;
      if (((before & 0xfe) == 0xe8 || (before & 0xc7) == 0x05) && rights & PF_X
	  && (target < code.address || target >= code.end))
	return true;
    }
  return false;
}

/* Return what GAP, which has no unwind entry, has of code with no record.  */
static enum ccfi_stock_code
stock_code_in (const struct ccfi_module *module, struct gap gap)
{
  const size_t usual_alignment = 16;
  if (gap.address + usual_alignment > gap.end
      && gap.end % usual_alignment == 0)
    return CCFI_NO_STOCK_CODE;
  gap.address = after_padding (gap.address, gap.end);
  for (uintptr_t before = 0; gap.address < gap.end && gap.address != before;)
    {
      before = gap.address;
      ccfi_piece_any (module, skip_piece, &gap);
    }
  if (gap.address >= gap.end)
    return CCFI_NO_STOCK_CODE;

  /* Hardened functions with no unwind entry may follow, and be its callees. */
  uintptr_t end = gap.end;
  ccfi_piece_any (module, shorten_gap, &gap);
  return !module->bias || gap.end != end || names_others_p (module, gap)
	     ? CCFI_STOCK_CALLERS
	     : CCFI_STOCK_LEAVES;
}

/* Return where the hole that holds ADDRESS ends, or ADDRESS.  */
static uintptr_t
after_hole (const struct ccfi_own_code *own, uintptr_t address)
{
  for (size_t i = 0; i < own->hole_count; i++)
    if (ccfi_within_p (own->holes[i], address))
      return own->holes[i].end;
  return address;
}

/* Return what plain text has of code with neither a record nor an unwind
   entry: assembly, or Go.  */
static enum ccfi_stock_code
unlisted_code_of (const struct ccfi_module *module,
		  const struct ccfi_own_code *own)
{
  enum ccfi_stock_code most = CCFI_NO_STOCK_CODE;
  struct ccfi_span text = own->spans[0];
  uintptr_t next = text.start;
  size_t count = ccfi_unwound_count (module);
  for (size_t i = 0; i <= count && most != CCFI_STOCK_CALLERS; i++)
    {
      struct ccfi_span function
	  = i < count ? ccfi_unwound (module, i)
		      : (struct ccfi_span){ text.end, text.end };
      if (i < count && !ccfi_within_p (text, function.start))
	continue;
      enum ccfi_stock_code found
	  = stock_code_in (module, (struct gap){ next, function.start });
      most = found > most ? found : most;
      if (function.end > next)
	next = after_hole (own, function.end);
    }
  return most;
}

enum ccfi_stock_code
ccfi_stock_code_of (const struct ccfi_module *module)
{
  if (module->digest)
    return module->digest->stock_code;
  if (module->role != CCFI_MODULE_HARDENED)
    return module->role == CCFI_MODULE_STOCK ? CCFI_STOCK_CALLERS
					     : CCFI_NO_STOCK_CODE;
  /* Only a static link without our specs makes no index.  */
  if (!ccfi_module_header (module, PT_GNU_EH_FRAME)
      && !ccfi_module_header (module, PT_DYNAMIC))
    return CCFI_STOCK_CALLERS;

  struct tally tally = { .module = module };
  ccfi_own_code_of (module, &tally.own);
  if (ccfi_piece_any (module, count_hardened, &tally))
    return CCFI_STOCK_CALLERS;
  size_t all = 0;
  for (size_t i = 0, count = ccfi_unwound_count (module); i < count; i++)
    all += ccfi_own_function_p (module, &tally.own, ccfi_unwound (module, i));
  if (all > tally.hardened)
    return CCFI_STOCK_CALLERS;
  return tally.own.exact ? unlisted_code_of (module, &tally.own)
			 : CCFI_NO_STOCK_CODE;
}
