/* "ccfi-allocations" puts marks around the calls that allocate, free or map
   memory.

     before:  q = realloc (p, n);
	      free (r);

     after:   n = __ccfi_resize_count (p, n, 1, realloc);
	      ticket = __ccfi_resizing (p, 1, n, realloc);
	      q = realloc (p, n);
	      __ccfi_resized (p, 1, n, ticket, q);
	      __ccfi_drop_block (r, free);
	      free (r);

   The callee goes along as an argument: the runtime may know another by that
   name than this module does.

   The pass runs just before "ccfi-settle".  The optimisers, the warnings and
   the sanitizers have then seen these calls as the program wrote them.  Only a
   call that might be inlined before then gets its marks in "ccfi-copies".
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/hooks/allocation-hooks.h"

#include "gimple-passes/hooks/library-routine.h"
#include "gimple-passes/hooks/memory-hooks.h"
#include "gimple-passes/hooks/secret-hooks.h"
#include "gimple-passes/optimize/dead-marks.h"
#include "plugin/passes.h"

#include <sys/mman.h>

namespace ccfi
{
namespace
{

/* On the type of a call that needs nothing more.  */
const char settled_attribute[] = "ccfi settled";

/* Return a copy of SITE's argument INDEX that may be used after the call.
   The argument itself may get the result, or live across an abnormal edge.  */
tree
kept_argument (builder &code, const call_site &site, unsigned index)
{
  return code.copy_of (site.argument (index));
}

bool
returns_pointer_p (const call_site &site)
{
  return untyped_word_p (gimple_call_return_type (site.stmt));
}

/* syscall returns its address as a number.  */
tree
returned_pointer (builder &code, const call_site &site)
{
  tree result = site.capture_result (code);
  return POINTER_TYPE_P (TREE_TYPE (result))
	     ? result
	     : code.value_of (fold_convert (ptr_type_node, result));
}

/* Let the runtime ask for spare room in a block that is costly to move.  */
void
leave_room (const call_site &site, bool array)
{
  builder code (site.stmt);
  tree count = site.argument (1);
  tree size = array ? site.argument (2) : size_argument (1);
  tree more
      = code.call_for (size_type_node, routine::resize_count,
		       { site.argument (0), count, size, site.callee () });
  more = code.value_of (fold_convert (TREE_TYPE (count), more));
  site.precede_with (code);
  gimple_call_set_arg (site.stmt, 1, more);
  update_stmt (site.stmt);
}

void
hook_realloc (const call_site &site)
{
  if (!returns_pointer_p (site))
    return;
  bool array = site.argument_count () == 3;
  if (!site.callee_defined_p ())
    leave_room (site, array);
  builder code (site.stmt);
  tree block = kept_argument (code, site, 0);
  tree count = array ? kept_argument (code, site, 1) : size_argument (1);
  tree size = kept_argument (code, site, array ? 2 : 1);
  tree ticket = code.call_for (size_type_node, routine::resizing,
			       { block, count, size, site.callee () });
  site.precede_with (code);
  code.call (routine::resized,
	     { block, count, size, ticket, returned_pointer (code, site) });
  site.follow_with (code);
}

void
hook_mremap (const call_site &site)
{
  if (!returns_pointer_p (site))
    return;
  builder code (site.stmt);
  tree start = kept_argument (code, site, 0);
  tree old_size = kept_argument (code, site, 1);
  tree new_size = kept_argument (code, site, 2);
  tree ticket = code.call_for (size_type_node, routine::remapping,
			       { start, old_size, new_size });
  site.precede_with (code);
  code.call (routine::remapped, { start, old_size, new_size, ticket,
				  returned_pointer (code, site) });
  site.follow_with (code);
}

/* The program's own free is never trusted with a question.  */
void
hook_free (const call_site &site)
{
  builder code (site.stmt);
  if (!site.callee_defined_p ())
    code.call (routine::drop_block, { site.argument (0), site.callee () });
  site.precede_with (code);
}

void
hook_sized_delete (const call_site &site)
{
  builder code (site.stmt);
  code.call (routine::drop, { site.argument (0), site.argument (1) });
  site.precede_with (code);
}

/* SITE returns SIZE bytes of zeros, which CODE computes before it.  Protected
   data that was there before has left its tags.  */
void
hook_fresh_memory (const call_site &site, builder &code, tree size)
{
  if (!returns_pointer_p (site))
    return;
  site.precede_with (code);
  tree result = returned_pointer (code, site);
  code.call (routine::zeroed, { result, size });
  site.follow_with (code);
}

void
hook_calloc (const call_site &site)
{
  builder code (site.stmt);
  tree size = fold_build2 (MULT_EXPR, size_type_node,
			   fold_convert (size_type_node, site.argument (0)),
			   fold_convert (size_type_node, site.argument (1)));
  hook_fresh_memory (site, code, code.load (code.value_of (size)));
}

/* The kernel rounds such a size up to whole pages.  */
tree
whole_pages (builder &code, tree size)
{
  const int page_size = 4096;
  tree rounded = round_up (fold_convert (size_type_node, size), page_size);
  return code.value_of (rounded);
}

void
hook_mmap (const call_site &site)
{
  builder code (site.stmt);
  tree size = whole_pages (code, site.argument (1));
  if (site.argument_count () < 4 || !returns_pointer_p (site)
      || !INTEGRAL_TYPE_P (TREE_TYPE (site.argument (3))))
    {
      hook_fresh_memory (site, code, size);
      return;
    }
  tree flags = code.load (
      code.value_of (fold_convert (size_type_node, site.argument (3))));
  site.precede_with (code);
  code.call (routine::mapped, { returned_pointer (code, site), size, flags });
  site.follow_with (code);
}

void
hook_sbrk (const call_site &site)
{
  builder code (site.stmt);
  hook_fresh_memory (site, code, kept_argument (code, site, 0));
}

/* Whoever maps these pages next may be stock code.  */
void
hook_discard (const call_site &site, routine mark)
{
  builder code (site.stmt);
  code.call (mark,
	     { site.argument (0), whole_pages (code, site.argument (1)) });
  site.precede_with (code);
}

/* The program's own munmap may keep the pages.  */
void
hook_munmap (const call_site &site)
{
  hook_discard (site, site.callee_defined_p () ? routine::zeroed
					       : routine::unmapping);
}

void
hook_madvise (const call_site &site)
{
  const int dontneed_locked = 24;
  auto advice_p = [&site] (int advice) {
    return compare_tree_int (site.argument (2), advice) == 0;
  };
  if (TREE_CODE (site.argument (2)) != INTEGER_CST || advice_p (MADV_DONTNEED)
      || advice_p (MADV_FREE) || advice_p (MADV_REMOVE)
      || advice_p (MADV_WIPEONFORK) || advice_p (dontneed_locked))
    hook_discard (site, routine::zeroed);
}

const library_routine allocation_routines[] = {
  { "calloc", "nn", hook_calloc, false },
  { "_ITM_calloc", "nn", hook_calloc, false },
  { "__libc_calloc", "nn", hook_calloc, false },
  { "realloc", "pn", hook_realloc, true },
  { "__real_realloc", "pn", hook_realloc, false },
  { "__libc_realloc", "pn", hook_realloc, false },
  { "reallocarray", "pnn", hook_realloc, true },
  { "free", "p", hook_free, true },
  { "__real_free", "p", hook_free, false },
  { "__libc_free", "p", hook_free, false },
  { "_ZdlPv", "p", hook_free, false },
  { "_ZdaPv", "p", hook_free, false },
  { "_ZdlPvRKSt9nothrow_t", "pp", hook_free, false },
  { "_ZdaPvRKSt9nothrow_t", "pp", hook_free, false },
  { "_ZdlPvSt11align_val_t", "pi", hook_free, false },
  { "_ZdaPvSt11align_val_t", "pi", hook_free, false },
  { "_ZdlPvSt11align_val_tRKSt9nothrow_t", "pip", hook_free, false },
  { "_ZdaPvSt11align_val_tRKSt9nothrow_t", "pip", hook_free, false },
  { "_ZdlPvm", "pn", hook_sized_delete, false },
  { "_ZdaPvm", "pn", hook_sized_delete, false },
  { "_ZdlPvmSt11align_val_t", "pni", hook_sized_delete, false },
  { "_ZdaPvmSt11align_val_t", "pni", hook_sized_delete, false },
  { "fclose", "p", hook_stream_in_gate, false },
  { "mmap", "pn.", hook_mmap, false },
  { "mmap64", "pn.", hook_mmap, false },
  { "mremap", "pnn.", hook_mremap, true },
  { "munmap", "pn", hook_munmap, false },
  { "madvise", "pni", hook_madvise, false },
  { "sbrk", "n", hook_sbrk, false },
};

/* Return what STMT calls, if that still needs its hook.  */
const library_routine *
routine_to_hook (gcall *stmt)
{
  const library_routine *known
      = find_among (allocation_routines, gimple_call_fndecl (stmt));
  return known && arguments_fit_p (stmt, known->shape)
		 && !lookup_attribute (
		     settled_attribute,
		     TYPE_ATTRIBUTES (gimple_call_fntype (stmt)))
	     ? known
	     : nullptr;
}

/* These come first, so that the other hooks see the ordinary block.  */
void
hook_secrets (const library_routine &known, const call_site &site)
{
  if (known.hook == hook_free)
    hook_secret_release (site, size_argument (0));
  else if (known.hook == hook_sized_delete)
    hook_secret_release (site, site.argument (1));
  else if (known.hook == hook_realloc
	   && POINTER_TYPE_P (gimple_call_return_type (site.stmt)))
    hook_secret_resize (site);
}

const pass_data allocations_pass_data
    = describe_pass (GIMPLE_PASS, "ccfi-allocations", PROP_cfg | PROP_ssa);

class allocations_pass final : public pointer_pass
{
public:
  allocations_pass () : pointer_pass (allocations_pass_data)
  {
  }

  unsigned
  execute (function *fn) override
  {
    std::vector<gcall *> calls;
    for_each_statement (fn, [&calls] (gimple *stmt) {
      if (is_gimple_call (stmt) && routine_to_hook (as_a<gcall *> (stmt)))
	calls.push_back (as_a<gcall *> (stmt));
    });
    for (gcall *call : calls)
      {
	gimple_stmt_iterator position = gsi_for_stmt (call);
	const library_routine *known = routine_to_hook (call);
	hook_secrets (*known, { call, &position });
	known->hook ({ call, &position });
      }
    if (calls.empty ())
      return 0;
    mark_virtual_operands_for_renaming (fn);
    update_ssa (TODO_update_ssa_only_virtuals);
    /* A sized delete drops all that the destructor has just dropped.  */
    if (optimize)
      remove_dead_marks (fn);
    return 0;
  }
};

} // namespace

void
prepare_allocation_hook (const call_site &site)
{
  const library_routine *known = routine_to_hook (site.stmt);
  if (!known)
    return;
  /* Later the argument has lost its type.  */
  bool wanted = (known->hook != hook_realloc && known->hook != hook_mremap)
		|| followed_p (site.argument (0));
  if (wanted && !site.callee_defined_p ())
    return;

  tree type = gimple_call_fntype (site.stmt);
  gimple_call_set_fntype (
      site.stmt, build_type_attribute_variant (
		     type, tree_cons (get_identifier (settled_attribute),
				      NULL_TREE, TYPE_ATTRIBUTES (type))));
  hook_secrets (*known, site);
  if (wanted)
    known->hook (site);
}

bool
maps_memory_p (gcall *stmt)
{
  const library_routine *known = routine_to_hook (stmt);
  return known && known->hook == hook_mmap && arguments_fit_p (stmt, "pni.");
}

void
hook_mapping_syscall (const call_site &site, long number)
{
  static const struct
  {
    long number; /* The target's.  */
    unsigned arguments;
    void (*hook) (const call_site &);
  } calls[] = { { 9, 2, hook_mmap },
		{ 11, 2, hook_munmap },
		{ 25, 3, hook_mremap },
		{ 28, 3, hook_madvise } };
  for (const auto &call : calls)
    if (call.number == number && site.argument_count () >= call.arguments)
      {
	/* Give the arguments the types that they have in libc's routine.  */
	builder code (site.stmt);
	for (unsigned i = 0; i < call.arguments; i++)
	  gimple_call_set_arg (
	      site.stmt, site.first + i,
	      code.value_of (fold_convert (i ? size_type_node : ptr_type_node,
					   site.argument (i))));
	site.precede_with (code);
	call.hook (site);
      }
}

bool
may_be_allocator_p (gcall *stmt)
{
  /* Old programs declare their hooks with char *, or with no prototype.  */
  tree signature = gimple_call_fntype (stmt);
  bool takes_any = !prototype_p (signature) || takes_void_pointer_p (stmt);
  bool returns_pointer = POINTER_TYPE_P (TREE_TYPE (signature));
  if (arguments_fit_p (stmt, "p"))
    return takes_any;
  if (!options.untyped_copies || !returns_pointer)
    return false;
  return arguments_fit_p (stmt, "pn")
	 || (takes_any
	     && arguments_fit_p (stmt, stdarg_p (signature) ? "pnn." : "pnn"));
}

bool
allocator_needs_stand_in_p (tree fndecl)
{
  const library_routine *known = find_among (allocation_routines, fndecl);
  /* At -O0 the call would not become direct, and so get no hook.  */
  return known && known->has_stand_in
	 && (!DECL_EXTERNAL (fndecl) || !optimize);
}

opt_pass *
make_allocations_pass ()
{
  return new allocations_pass;
}

} // namespace ccfi
