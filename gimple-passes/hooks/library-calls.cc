/* "ccfi-copies" hooks the library routines that move or hand out pointers, or
   that send control elsewhere.

     before:  memcpy (to, from, n);
	      hook (p, n);

     after:   __ccfi_copy (to, from, n); memcpy (to, from, n);
	      __ccfi_redirect (hook) (p, n);

   The hooks are at the call, since interposing the symbols fails under dlopen
   and RTLD_DEEPBIND.  The pass runs before "lower", which even at -O0 turns a
   short memcpy into the load and store of an integer.  It is ahead of
   "omplower" too, whose outlined bodies do not pass this way again.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/hooks/library-calls.h"

#include "gimple-passes/data/objects.h"
#include "gimple-passes/data/requests.h"
#include "gimple-passes/hooks/allocation-hooks.h"
#include "gimple-passes/hooks/control-hooks.h"
#include "gimple-passes/hooks/exit-hooks.h"
#include "gimple-passes/hooks/library-routine.h"
#include "gimple-passes/hooks/memory-hooks.h"
#include "gimple-passes/hooks/secret-hooks.h"
#include "plugin/passes.h"

namespace ccfi
{
namespace
{

const library_routine library_routines[] = {
  { "memcpy", "ppn", hook_copy, true },
  { "memmove", "ppn", hook_copy, true },
  { "mempcpy", "ppn", hook_copy, true },
  { "__mempcpy", "ppn", hook_copy, false },
  { "__memcpy_chk", "ppnn", hook_copy, false },
  { "__memmove_chk", "ppnn", hook_copy, false },
  { "__mempcpy_chk", "ppnn", hook_copy, false },
  { "bcopy", "ppn", hook_bcopy, true },
  { "lsearch", "pppnp", hook_lsearch, false },
  { "__cxa_atexit", "ppp", hook_atexit, false },
  { "__cxa_thread_atexit", "ppp", hook_atexit, false },
  { "qsort", "pnnp", hook_qsort, true },
  { "qsort_r", "pnnpp", hook_qsort, true },
  { "dlopen", "pi", hook_dlopen, false },
  { "dlsym", "pp", hook_dlsym, false },
  { "dlvsym", "ppp", hook_dlsym, false },
  { "sigaction", "ipp", hook_sigaction, true },
  { "signal", "ip", redirect, true },
  { "__sysv_signal", "ip", redirect, true },
  { "__sigaction", "ipp", hook_sigaction, true },
  { "bsd_signal", "ip", redirect, true },
  { "ssignal", "ip", redirect, true },
  { "sysv_signal", "ip", redirect, true },
  { "sigset", "ip", redirect, true },
  { "setjmp", "p", hook_setjmp, false },
  { "_setjmp", "p", hook_setjmp, false },
  { "__sigsetjmp", "pi", hook_sigsetjmp, false },
  { "longjmp", "pi", hook_longjmp, true },
  { "_longjmp", "pi", hook_longjmp, true },
  { "siglongjmp", "pi", hook_longjmp, true },
  { "__longjmp_chk", "pi", hook_longjmp, true },
  { "pthread_create", "pppp", hook_thread, true },
  { "thrd_create", "ppp", hook_thread, true },
  { "pthread_cancel", "i", hook_cancel, false },
  { "setuid", "i", hook_setuid, false },
  { "setgid", "i", hook_setuid, false },
  { "seteuid", "i", hook_setuid, false },
  { "setegid", "i", hook_setuid, false },
  { "setreuid", "ii", hook_setuid, false },
  { "setregid", "ii", hook_setuid, false },
  { "setresuid", "iii", hook_setuid, false },
  { "setresgid", "iii", hook_setuid, false },
  { "setgroups", "ip", hook_setuid, false },
  { "initgroups", "pi", hook_setuid, false },
  { "setfsuid", "i", hook_setuid, false },
  { "chroot", "p", hook_setuid, false },
  { "profil", "pnni", hook_profil, false },
  { "sprofil", "pipi", hook_profil, false },
  { "moncontrol", "i", hook_profil, false },
  { "monstartup", "nn", hook_profil, false },
  { "prctl", "ii.", hook_prctl, false },
  { "syscall", "i.", hook_syscall, false },
};

const library_routine *
find_routine (tree fndecl)
{
  return find_among (library_routines, fndecl);
}

/* Whether the indirect call STMT could be one to a routine with a stand-in.
   Those take a void * or a jmp_buf first, or a signal number and a pointer to
   a handler or to an action.  */
bool
may_need_stand_in_p (gcall *stmt)
{
  tree signature = gimple_call_fntype (stmt);
  if (TREE_CODE (gimple_call_fn (stmt)) == OBJ_TYPE_REF
      || TREE_CODE (signature) != FUNCTION_TYPE || gimple_call_chain (stmt))
    return false;
  tree parameters = TYPE_ARG_TYPES (signature);
  if (parameters && jump_buffer_p (TREE_VALUE (parameters)))
    return arguments_fit_p (stmt, "pi")
	   && protections_of (current_function_decl) & CCFI_PROTECT_FPTR;
  if (may_be_allocator_p (stmt))
    return true;
  for (const library_routine &candidate : library_routines)
    if (candidate.has_stand_in && candidate.hook != hook_longjmp
	&& candidate.hook != hook_thread
	&& arguments_fit_p (stmt, candidate.shape))
      {
	if (candidate.hook != redirect && candidate.hook != hook_sigaction)
	  return (!parameters || takes_void_pointer_p (stmt))
		 && options.untyped_copies;
	tree second = TREE_TYPE (gimple_call_arg (stmt, 1));
	return function_pointer_type_p (second)
	       || type_name (TREE_TYPE (second)) == "sigaction";
      }
  return false;
}

/* Whether the indirect call STMT looks like one of dlsym or dlvsym.  */
bool
may_be_dlsym_p (gcall *stmt)
{
  tree name = parameter_type (stmt, 1);
  return TREE_CODE (gimple_call_fntype (stmt)) == FUNCTION_TYPE
	 && gimple_call_lhs (stmt)
	 && POINTER_TYPE_P (gimple_call_return_type (stmt))
	 && (arguments_fit_p (stmt, "pp") || arguments_fit_p (stmt, "ppp"))
	 && takes_void_pointer_p (stmt) && name && POINTER_TYPE_P (name)
	 && TYPE_MAIN_VARIANT (TREE_TYPE (name)) == char_type_node
	 && !gimple_call_must_tail_p (stmt);
}

/* The marks also keep a protected scalar from "ssa", which would make it a
   register.  */
void
start_protected_locals (gbind *scope)
{
  for (tree local = gimple_bind_vars (scope); local;
       local = DECL_CHAIN (local))
    if (!VAR_P (local) || is_global_var (local))
      continue;
    else if (DECL_HAS_VALUE_EXPR_P (local))
      warn_of_relocated_local (local);
    else if (auto object = data_object::at (local))
      {
	builder code (DECL_SOURCE_LOCATION (local));
	object->sign (code);
	gimple_stmt_iterator start = gsi_start (*gimple_bind_body_ptr (scope));
	gsi_insert_seq_before (&start, code.take (), GSI_SAME_STMT);
      }
}

void
hook_call (const call_site &site)
{
  tree callee = gimple_call_fndecl (site.stmt);
  if (!callee)
    {
      if (may_need_stand_in_p (site.stmt))
	redirect (site);
      else if (may_be_dlsym_p (site.stmt))
	hook_possible_dlsym (site);
    }
  else if (const library_routine *known = find_routine (callee))
    {
      if (arguments_fit_p (site.stmt, known->shape))
	known->hook (site);
    }
  else
    prepare_allocation_hook (site);
}

/* Move the function's locals after the first COUNT to SCOPE.  An OpenMP region
   may use only the temporaries that are declared inside it.  */
void
declare_temporaries (unsigned count, gbind *scope)
{
  while (scope && vec_safe_length (cfun->local_decls) > count)
    {
      tree temporary = cfun->local_decls->pop ();
      DECL_CHAIN (temporary) = gimple_bind_vars (scope);
      gimple_bind_set_vars (scope, temporary);
    }
}

/* By the current function.  */
bool secrets_allocated;

void hook_sequence (gimple_seq *statements, gbind *scope);

tree
hook_statement (gimple_stmt_iterator *position, bool *handled,
		walk_stmt_info *walk)
{
  unsigned locals = vec_safe_length (cfun->local_decls);
  gimple *stmt = gsi_stmt (*position);
  if (auto *scope = dyn_cast<gbind *> (stmt))
    {
      start_protected_locals (scope);
      declare_temporaries (locals, scope);
      hook_sequence (gimple_bind_body_ptr (scope), scope);
      *handled = true;
    }
  else if (is_gimple_call (stmt) && !gimple_call_internal_p (stmt))
    {
      call_site site = { as_a<gcall *> (stmt), position };
      secrets_allocated |= hook_secret_allocation (site);
      hook_call (site);
      declare_temporaries (locals, static_cast<gbind *> (walk->info));
    }
  return NULL_TREE;
}

void
hook_sequence (gimple_seq *statements, gbind *scope)
{
  walk_stmt_info walk = {};
  walk.info = scope;
  walk_gimple_seq_mod (statements, hook_statement, nullptr, &walk);
}

const pass_data copies_pass_data
    = describe_pass (GIMPLE_PASS, "ccfi-copies", PROP_gimple_any);

class copies_pass final : public pointer_pass
{
public:
  copies_pass () : pointer_pass (copies_pass_data)
  {
  }

  bool
  gate (function *fn) override
  {
    /* This is the first that the plugin sees of a function.  */
    settle_policy (fn->decl);

    /* A call to one of _FORTIFY_SOURCE's wrappers has its hook already.  */
    return pointer_pass::gate (fn)
	   && !(DECL_EXTERNAL (fn->decl) && find_routine (fn->decl));
  }

  unsigned
  execute (function *fn) override
  {
    gimple_seq body = gimple_body (fn->decl);
    secrets_allocated = false;
    hook_sequence (&body, nullptr);
    check_secret_blocks (secrets_allocated);
    hook_secret_entry (&body);
    gimple_set_body (fn->decl, body);
    hook_exit_helper (fn->decl);
    return 0;
  }
};

} // namespace

bool
has_stand_in_p (tree fndecl)
{
  const library_routine *known = find_routine (fndecl);
  return known ? known->has_stand_in : allocator_needs_stand_in_p (fndecl);
}

opt_pass *
make_copies_pass ()
{
  return new copies_pass;
}

} // namespace ccfi
