/* "ccfi-copies" hooks the library routines that move, free or hand out
   pointers, or that send control elsewhere.

     before:  memcpy (to, from, n);
	      q = realloc (p, n);
	      hook (p, n);

     after:   __ccfi_copy (to, from, n); memcpy (to, from, n);
	      q = __ccfi_resize (p, n, realloc);
	      __ccfi_redirect (hook) (p, n);

   The hooks are at the call, since interposing the symbols fails under dlopen
   and RTLD_DEEPBIND.  The pass runs before "lower", which even at -O0 turns a
   short memcpy into the load and store of an integer.  It is ahead of
   "omplower" too, whose outlined bodies do not pass this way again.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/library-calls.h"

#include "gimple-passes/builder.h"
#include "plugin/attributes.h"
#include "plugin/passes.h"

namespace ccfi
{
namespace
{

/* A call, and the place where it stands.  */
struct call_site
{
  gcall *stmt;
  gimple_stmt_iterator *position;

  tree
  argument (unsigned index) const
  {
    return gimple_call_arg (stmt, index);
  }

  tree
  callee () const
  {
    return build_fold_addr_expr (gimple_call_fndecl (stmt));
  }

  void
  precede_with (builder &code) const
  {
    gsi_insert_seq_before (position, code.take (), GSI_SAME_STMT);
  }

  void
  follow_with (builder &code) const
  {
    gsi_insert_seq_after (position, code.take (), GSI_CONTINUE_LINKING);
  }

  /* CODE must be one statement.  */
  void
  replace_with (builder &code) const
  {
    gimple *replacement = gimple_seq_first_stmt (code.take ());
    gimple_set_block (replacement, gimple_block (stmt));
    gsi_replace (position, replacement, false);
  }
};

/* Whether STMT's arguments have the SHAPE given: p for a pointer, n for a
   size, i for any integer.  A final dot allows more.  */
bool
arguments_fit_p (gcall *stmt, const char *shape)
{
  unsigned i = 0;
  for (; shape[i] && shape[i] != '.'; i++)
    {
      if (i >= gimple_call_num_args (stmt))
	return false;
      tree type = TREE_TYPE (gimple_call_arg (stmt, i));
      if (shape[i] == 'p' ? !POINTER_TYPE_P (type)
			  : !INTEGRAL_TYPE_P (type)
				|| (shape[i] == 'n' && !untyped_word_p (type)))
	return false;
    }
  return shape[i] == '.' || i == gimple_call_num_args (stmt);
}

/* Whether TYPE is a number that no program keeps pointers in.  */
bool
plain_number_p (tree type)
{
  return SCALAR_FLOAT_TYPE_P (type)
	 || (INTEGRAL_TYPE_P (type) && int_size_in_bytes (type) > 1
	     && int_size_in_bytes (type) < UNITS_PER_WORD);
}

bool
followed_p (tree block)
{
  return options.untyped_copies || declares_slots_p (element_at (block));
}

/* Whether copying SIZE bytes from FROM to TO is a cast in disguise: a function
   pointer is filled from a void * or an integer, or a local one from bytes. */
bool
cast_by_copy_p (tree to, tree from, tree size)
{
  if (!function_pointer_type_p (element_at (to)) || !tree_fits_uhwi_p (size)
      || tree_to_uhwi (size) != UNITS_PER_WORD)
    return false;
  auto scalar_variable = [] (tree address) {
    tree object = TREE_CODE (address) == ADDR_EXPR ? TREE_OPERAND (address, 0)
						   : NULL_TREE;
    return object && DECL_P (object) && !AGGREGATE_TYPE_P (TREE_TYPE (object))
	       ? object
	       : NULL_TREE;
  };
  tree source = element_at (from);
  if (untyped_word_p (source)
      && (POINTER_TYPE_P (source) || scalar_variable (from)))
    return true;
  return scalar_variable (to) && !is_global_var (scalar_variable (to))
	 && !declares_slots_p (source);
}

void
hook_copy_between (const call_site &site, tree to, tree from)
{
  tree size = site.argument (2);
  builder code (site.stmt);

  bool too_short
      = tree_fits_uhwi_p (size) && tree_to_uhwi (size) < UNITS_PER_WORD;
  if (cast_by_copy_p (to, from, size))
    code.loosen (to, layout_of (element_at (to)));
  bool data = declares_data_p (element_at (to))
	      || declares_data_p (element_at (from));
  if (!string_literal_p (from) && (!too_short || data) && followed_p (to)
      && followed_p (from)
      && !(plain_number_p (element_at (to))
	   && plain_number_p (element_at (from))))
    code.call (routine::copy, { to, from, size });
  site.precede_with (code);
}

void
hook_copy (const call_site &site)
{
  hook_copy_between (site, site.argument (0), site.argument (1));
}

/* Zeros with old tags would be taken for corrupt data.  A memset of any other
   size than the object's may be just that.  */
void
hook_memset (const call_site &site)
{
  tree start = site.argument (0);
  tree type = TREE_CODE (start) == ADDR_EXPR
		  ? TREE_TYPE (TREE_OPERAND (start, 0))
		  : element_at (start);
  builder code (site.stmt);
  if (integer_zerop (site.argument (1)) && COMPLETE_TYPE_P (type)
      && tree_int_cst_equal (site.argument (2), TYPE_SIZE_UNIT (type)))
    code.forget_data (build_simple_mem_ref (start), type);
  site.precede_with (code);
}

void
hook_bcopy (const call_site &site)
{
  hook_copy_between (site, site.argument (1), site.argument (0));
}

/* The allocator goes along as an argument: the runtime may know another by
   that name than this module does.  */
void
hook_realloc (const call_site &site)
{
  if (!followed_p (site.argument (0)))
    return;
  builder code (site.stmt);
  tree lhs = gimple_call_lhs (site.stmt);
  if (gimple_call_num_args (site.stmt) == 2)
    code.call (routine::resize,
	       { site.argument (0), site.argument (1), site.callee () }, lhs);
  else
    code.call (routine::resize_array,
	       { site.argument (0), site.argument (1), site.argument (2),
		 site.callee () },
	       lhs);
  site.replace_with (code);
}

void
hook_free (const call_site &site)
{
  builder code (site.stmt);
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

/* Return the result of SITE's call, in a variable of its own that CODE copies
   to where it went before.  The arguments are then intact after the call.  */
tree
capture_result (const call_site &site, builder &code)
{
  tree result = create_tmp_var (gimple_call_return_type (site.stmt));
  if (tree lhs = gimple_call_lhs (site.stmt))
    code.assign (lhs, result);
  gimple_call_set_lhs (site.stmt, result);
  return result;
}

void
hook_mremap (const call_site &site)
{
  if (!options.untyped_copies)
    return;
  builder finish (site.stmt);
  builder code (site.stmt);
  code.call (routine::remapped,
	     { capture_result (site, finish), site.argument (0),
	       site.argument (1), site.argument (2) });
  site.follow_with (code);
  site.follow_with (finish);
}

/* dlsym cannot be wrapped: RTLD_NEXT depends on who calls it.  */
void
hook_dlsym (const call_site &site)
{
  if (!gimple_call_lhs (site.stmt))
    return;
  builder code (site.stmt);
  code.call (routine::allow, { capture_result (site, code) });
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
      code.call_for (TREE_TYPE (target), routine::redirect, { target }));
  site.precede_with (code);
}

void
hook_qsort (const call_site &site)
{
  if (followed_p (site.argument (0))
      && !plain_number_p (element_at (site.argument (0))))
    redirect (site);
}

/* Whether TYPE points to glibc's jmp_buf, and that is ours to protect.  The
   pinned glibc does so itself.  */
bool
jump_buffer_p (tree type)
{
  return !pinned_p () && POINTER_TYPE_P (type)
	 && type_name (TREE_TYPE (type)) == "__jmp_buf_tag";
}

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
    code.call (routine::check_longjmp, { site.argument (0) });
  site.precede_with (code);
}

/* These calls signal other threads, which may be in the vault.  */
template <routine Preparation>
void
hook_libc_signal (const call_site &site)
{
  builder code (site.stmt);
  if (!pinned_p ())
    code.call (Preparation, {});
  site.precede_with (code);
}

constexpr auto hook_setuid = hook_libc_signal<routine::before_setuid>;

const struct library_routine
{
  const char *name;
  const char *shape;
  void (*hook) (const call_site &);
  bool has_stand_in; /* For calls through a pointer.  */
} library_routines[] = {
  { "memcpy", "ppn", hook_copy, true },
  { "memmove", "ppn", hook_copy, true },
  { "mempcpy", "ppn", hook_copy, true },
  { "__mempcpy", "ppn", hook_copy, false },
  { "__memcpy_chk", "ppnn", hook_copy, false },
  { "__memmove_chk", "ppnn", hook_copy, false },
  { "__mempcpy_chk", "ppnn", hook_copy, false },
  { "memset", "pin", hook_memset, false },
  { "bcopy", "ppn", hook_bcopy, false },
  { "realloc", "pn", hook_realloc, true },
  { "reallocarray", "pnn", hook_realloc, true },
  { "mremap", "pnn.", hook_mremap, false },
  { "free", "p", hook_free, true },
  { "_ZdlPv", "p", hook_free, false },
  { "_ZdaPv", "p", hook_free, false },
  { "_ZdlPvSt11align_val_t", "pn", hook_free, false },
  { "_ZdaPvSt11align_val_t", "pn", hook_free, false },
  { "_ZdlPvm", "pn", hook_sized_delete, false },
  { "_ZdaPvm", "pn", hook_sized_delete, false },
  { "_ZdlPvmSt11align_val_t", "pnn", hook_sized_delete, false },
  { "_ZdaPvmSt11align_val_t", "pnn", hook_sized_delete, false },
  { "qsort", "pnnp", hook_qsort, true },
  { "qsort_r", "pnnpp", hook_qsort, true },
  { "dlsym", "pp", hook_dlsym, false },
  { "dlvsym", "ppp", hook_dlsym, false },
  { "sigaction", "ipp", redirect, true },
  { "signal", "ip", redirect, true },
  { "__sysv_signal", "ip", redirect, true },
  { "setjmp", "p", hook_setjmp, false },
  { "_setjmp", "p", hook_setjmp, false },
  { "__sigsetjmp", "pi", hook_sigsetjmp, false },
  { "longjmp", "pi", hook_longjmp, true },
  { "_longjmp", "pi", hook_longjmp, true },
  { "siglongjmp", "pi", hook_longjmp, true },
  { "__longjmp_chk", "pi", hook_longjmp, true },
  { "pthread_cancel", "i", hook_libc_signal<routine::before_cancel>, false },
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
};

const library_routine *
find_routine (tree fndecl)
{
  std::string name = library_name (fndecl);
  for (const library_routine &candidate : library_routines)
    if (name == candidate.name)
      return &candidate;
  return nullptr;
}

/* Whether the indirect call STMT could be one to a routine with a stand-in.
   Those take a void * or a jmp_buf first, or a signal number and a pointer to
   a handler or to an action.  */
bool
may_need_stand_in_p (gcall *stmt)
{
  tree signature = gimple_call_fntype (stmt);
  if (TREE_CODE (gimple_call_fn (stmt)) == OBJ_TYPE_REF
      || TREE_CODE (signature) != FUNCTION_TYPE || !prototype_p (signature)
      || gimple_call_chain (stmt))
    return false;
  tree parameters = TYPE_ARG_TYPES (signature);
  if (jump_buffer_p (TREE_VALUE (parameters)))
    return arguments_fit_p (stmt, "pi")
	   && protections_of (current_function_decl) & CCFI_PROTECT_FPTR;
  for (const library_routine &candidate : library_routines)
    if (candidate.has_stand_in && candidate.hook != hook_longjmp
	&& arguments_fit_p (stmt, candidate.shape))
      {
	if (candidate.hook != redirect)
	  return POINTER_TYPE_P (TREE_VALUE (parameters))
		 && VOID_TYPE_P (TREE_TYPE (TREE_VALUE (parameters)))
		 && (options.untyped_copies || candidate.hook == hook_free);
	tree second = TREE_TYPE (gimple_call_arg (stmt, 1));
	return function_pointer_type_p (second)
	       || type_name (TREE_TYPE (second)) == "sigaction";
      }
  return false;
}

/* A protected local must keep its address until it is marked, or "ssa" makes
   it a register.  Dropping what tags an earlier frame left there does both. */
void
pin_protected_locals (gbind *scope)
{
  for (tree local = gimple_bind_vars (scope); local;
       local = DECL_CHAIN (local))
    if (VAR_P (local) && !is_global_var (local)
	&& !DECL_HAS_VALUE_EXPR_P (local) && protected_data_p (local))
      {
	builder code (DECL_SOURCE_LOCATION (local));
	code.call (routine::drop,
		   { code.address_of (local),
		     size_argument (int_size_in_bytes (TREE_TYPE (local))) });
	gimple_stmt_iterator start = gsi_start (*gimple_bind_body_ptr (scope));
	gsi_insert_seq_before (&start, code.take (), GSI_SAME_STMT);
      }
}

tree
hook_statement (gimple_stmt_iterator *position, bool *, walk_stmt_info *)
{
  if (auto *scope = dyn_cast<gbind *> (gsi_stmt (*position)))
    pin_protected_locals (scope);
  auto *stmt = dyn_cast<gcall *> (gsi_stmt (*position));
  if (!stmt || gimple_call_internal_p (stmt))
    return NULL_TREE;

  call_site site = { stmt, position };
  tree callee = gimple_call_fndecl (stmt);
  if (!callee)
    {
      if (may_need_stand_in_p (stmt))
	redirect (site);
    }
  else if (const library_routine *known = find_routine (callee))
    if (arguments_fit_p (stmt, known->shape))
      known->hook (site);
  return NULL_TREE;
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
    walk_stmt_info walk = {};
    walk_gimple_seq_mod (&body, hook_statement, nullptr, &walk);
    gimple_set_body (fn->decl, body);
    return 0;
  }
};

} // namespace

bool
has_stand_in_p (tree fndecl)
{
  const library_routine *known = find_routine (fndecl);
  return known && known->has_stand_in;
}

opt_pass *
make_copies_pass ()
{
  return new copies_pass;
}

} // namespace ccfi
