/* Guards the library routines that hand out code addresses, jump or signal.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/hooks/control-hooks.h"

#include "gimple-passes/evidence/shapes.h"
#include "gimple-passes/hooks/allocation-hooks.h"
#include "plugin/attributes.h"
#include "plugin/hashes.h"
#include "plugin/policy.h"

namespace ccfi
{
namespace
{

/* The target's numbers, which the host's headers need not have.  */
const long rt_sigaction_call = 13, prctl_call = 157, seccomp_call = 317;
const long set_seccomp_option = 22;

bool
takes_jump_buffer_p (gcall *stmt)
{
  tree parameters = TYPE_ARG_TYPES (gimple_call_fntype (stmt));
  return parameters && jump_buffer_p (TREE_VALUE (parameters));
}

/* Our routine sees the registers that go into the buffer, so it need not trust
   what it finds there.  */
void
replace_setjmp (const call_site &site, tree saves_mask)
{
  /* Thread cancellation passes a shorter buffer, under a name of its own.  */
  if (!takes_jump_buffer_p (site.stmt))
    return;
  builder code (site.stmt);
  code.call (routine::setjmp, { site.argument (0), saves_mask },
	     gimple_call_lhs (site.stmt));
  site.replace_with (code);
}

/* These calls signal other threads, which may be in the vault.  */
void
prepare_for_libc_signal (const call_site &site, routine preparation)
{
  builder code (site.stmt);
  if (!pinned_p ())
    code.call (preparation, {});
  site.precede_with (code);
}

bool
constant_p (tree value, long wanted)
{
  return TREE_CODE (value) == INTEGER_CST && !compare_tree_int (value, wanted);
}

/* The system CALL has its mode in the argument MODE, and a filter, which the
   strict mode does without, in the third.  */
void
prepare_for_filter (const call_site &site, long call, unsigned mode)
{
  tree program
      = site.argument_count () > 2 ? site.argument (2) : null_pointer_node;
  if (!POINTER_TYPE_P (TREE_TYPE (program))
      && !untyped_word_p (TREE_TYPE (program)))
    program = null_pointer_node;
  builder code (site.stmt);
  code.call (
      routine::before_filter,
      { size_argument (call),
	code.value_of (fold_convert (size_type_node, site.argument (mode))),
	code.value_of (fold_convert (ptr_type_node, program)) });
  site.precede_with (code);
}

/* The kernel signs nothing in the action that it hands back.  */
void
hook_raw_sigaction (const call_site &site)
{
  builder code (site.stmt);
  if (site.argument_count () > 2
      && POINTER_TYPE_P (TREE_TYPE (site.argument (2))))
    code.loosen (site.argument (2),
		 layout_of (element_at (site.argument (2))));
  site.precede_with (code);
}

} // namespace

/* dlopen cannot be wrapped: its search depends on who calls it.  */
void
hook_dlopen (const call_site &site)
{
  builder code (site.stmt);
  code.call (routine::opened, { site.capture_result (code) });
  site.follow_with (code);
}

/* dlsym cannot be wrapped: RTLD_NEXT depends on who calls it.  */
void
hook_dlsym (const call_site &site)
{
  if (!gimple_call_lhs (site.stmt))
    return;
  builder code (site.stmt);
  code.call (routine::allow, { site.capture_result (code) });
  site.follow_with (code);
}

void
hook_possible_dlsym (const call_site &site)
{
  builder code (site.stmt);
  tree target = code.load (gimple_call_fn (site.stmt));
  site.precede_with (code);
  code.call (routine::allow_from, { target, site.capture_result (code) });
  site.follow_with (code);
}

void
redirect (const call_site &site)
{
  builder code (site.stmt);
  tree target = gimple_call_fn (site.stmt);
  gimple_call_set_nothrow (site.stmt,
			   gimple_call_flags (site.stmt) & ECF_NOTHROW);
  gimple_call_set_fn (
      site.stmt,
      code.call_for (TREE_TYPE (target), routine::redirect,
		     { target, access_argument (called_type_hash (
				   gimple_call_fntype (site.stmt))) }));
  site.precede_with (code);
}

void
hook_sigaction (const call_site &site)
{
  tree declared = parameter_type (site.stmt, 1);
  tree handler = declared && POINTER_TYPE_P (declared)
		     ? bound_handler_of (TREE_TYPE (declared))
		     : NULL_TREE;
  builder code (site.stmt);
  if (handler && protections_of (current_function_decl) & CCFI_PROTECT_FPTR
      && !integer_zerop (site.argument (1)))
    {
      slot_node (handler, TREE_TYPE (handler));
      ccfi_slot_class kind = fast_p (current_function_decl)
				 ? CCFI_CLASS_LOOSE
				 : CCFI_CLASS_PACKAGE;
      code.call (routine::require_handler,
		 { site.argument (1),
		   access_argument (ccfi_access (CCFI_DOMAIN_FUNCTION, kind,
						 CCFI_ANY_TYPE)),
		   name_argument (handler_slot_name) });
    }
  site.precede_with (code);
  redirect (site);
}

bool
jump_buffer_p (tree type)
{
  return !pinned_p () && POINTER_TYPE_P (type)
	 && type_name (TREE_TYPE (type)) == "__jmp_buf_tag";
}

void
hook_setjmp (const call_site &site)
{
  bool saves_mask = library_name (gimple_call_fndecl (site.stmt)) == "setjmp";
  replace_setjmp (site, saves_mask ? integer_one_node : integer_zero_node);
}

void
hook_sigsetjmp (const call_site &site)
{
  replace_setjmp (site, site.argument (1));
}

void
hook_longjmp (const call_site &site)
{
  builder code (site.stmt);
  if (takes_jump_buffer_p (site.stmt)
      && protections_of (current_function_decl) & CCFI_PROTECT_FPTR)
    code.call (routine::check_longjmp,
	       { site.argument (0), site.argument (1) });
  site.precede_with (code);
}

void
hook_thread (const call_site &site)
{
  if (!pinned_p ())
    redirect (site);
}

void
hook_cancel (const call_site &site)
{
  prepare_for_libc_signal (site, routine::before_cancel);
}

void
hook_setuid (const call_site &site)
{
  prepare_for_libc_signal (site, routine::before_setuid);
}

void
hook_profil (const call_site &site)
{
  builder code (site.stmt);
  if (!pinned_p ())
    code.call (routine::after_profil, {});
  site.follow_with (code);
}

void
hook_prctl (const call_site &site)
{
  if (site.argument_count () > 1
      && constant_p (site.argument (0), set_seccomp_option))
    prepare_for_filter (site, prctl_call, 1);
}

void
hook_syscall (const call_site &site)
{
  for (unsigned i = 1; i < site.argument_count (); i++)
    if (tree type = TREE_TYPE (site.argument (i));
	!INTEGRAL_TYPE_P (type) && !POINTER_TYPE_P (type))
      return;
  tree number = site.argument (0);
  call_site rest = { site.stmt, site.position, 1 };
  if (constant_p (number, seccomp_call) && rest.argument_count () > 2)
    prepare_for_filter (rest, seccomp_call, 0);
  else if (constant_p (number, prctl_call))
    hook_prctl (rest);
  else if (constant_p (number, rt_sigaction_call))
    hook_raw_sigaction (rest);
  else if (tree_fits_shwi_p (number))
    hook_mapping_syscall (rest, tree_to_shwi (number));
}

} // namespace ccfi
