/* The back end's hooks that we replace, and the options that we flip.  None of
   this is promised to plugins, so look here first when a new GCC breaks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-changes.h"

#include "plugin/attributes.h"
#include "plugin/passes.h"
#include "rtl-passes/gates.h"
#include "rtl-passes/light-calls.h"
#include "rtl-passes/pinned/pinned.h"

/* clang-format off */
#include "emit-rtl.h"
#include "calls.h"
#include "output.h"
#include "regs.h"
#include "function-abi.h"
#include "insn-config.h"
#include "ira.h"
#include "ira-int.h"
/* clang-format on */

namespace ccfi
{
namespace
{

using call_hooks = decltype (targetm.calls);
gcc_target stock;

/* Functions with different policies stay apart.  */
bool
can_inline_p (tree caller, tree callee)
{
  return policies_allow_inlining_p (caller, callee)
	 && stock.target_option.can_inline_p (caller, callee);
}

/* No pass sees a thunk that the back end writes as text.  */
void
output_thunk (FILE *file, tree thunk, HOST_WIDE_INT delta,
	      HOST_WIDE_INT vcall_offset, tree function)
{
  stock.asm_out.output_mi_thunk (file, thunk, delta, vcall_offset, function);
  record_thunk (thunk, function);
}

void
print_before_entry (FILE *file, unsigned HOST_WIDE_INT size, bool record)
{
  if (!write_label (file))
    stock.asm_out.print_patchable_function_entry (file, size, record);
}

void
print_at_entry (FILE *file)
{
  write_gate_stub (file);
  stock.asm_out.function_prologue (file);
}

/* Under -mcmodel=medium GCC would put a large vtable, VTT or type_info in
   .ldata.rel.ro, which RELRO does not cover, and a writable vtable fails the
   loose check.  Code still reaches them by far addresses, which work anywhere.
 */
bool
class_table_p (tree decl)
{
  return VAR_P (decl) && DECL_ARTIFICIAL (decl)
	 && DECL_ASSEMBLER_NAME_SET_P (decl)
	 && startswith (IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (decl)), "_ZT")
	 && TREE_READONLY (decl);
}

section *
select_section (tree decl, int relocations, unsigned HOST_WIDE_INT alignment)
{
  int threshold = ix86_section_threshold;
  /* The section's flags would still say that it is large.  */
  if (class_table_p (decl))
    ix86_section_threshold = INT_MAX;
  section *chosen
      = stock.asm_out.select_section (decl, relocations, alignment);
  ix86_section_threshold = threshold;
  return chosen;
}

void
unique_section (tree decl, int relocations)
{
  if (class_table_p (decl))
    default_unique_section (decl, relocations);
  else
    stock.asm_out.unique_section (decl, relocations);
}

/* The light routines have a calling convention of their own.  */

const predefined_function_abi &
abi_of_type (const_tree type)
{
  if (light_type_p (type))
    return light_abi ();
  return stock.calls.fntype_abi ? stock.calls.fntype_abi (type)
				: default_function_abi;
}

const predefined_function_abi &
abi_of_call (const rtx_insn *call)
{
  return light_call_p (call) ? light_abi ()
			     : stock.calls.insn_callee_abi (call);
}

/* A tail call asks where its callee finds an argument, and any other call
   where to put it.  */
template <auto Hook>
rtx
place_of_argument (cumulative_args_t state, const function_arg_info &argument)
{
  if (pinned_p ())
    limit_vector_arguments (state);
  rtx light = place_of_light_argument (state, argument);
  return light ? light : (stock.calls.*Hook) (state, argument);
}

/* The rest is for abi=pinned; see rtl-passes/pinned/convention.cc.  */

/* GCC calls this again for each target attribute.  */
void
choose_registers ()
{
  stock.conditional_register_usage ();
  fix_key_registers ();
}

void
skip_argument (cumulative_args_t state, const function_arg_info &argument)
{
  limit_vector_arguments (state);
  stock.calls.function_arg_advance (state, argument);
}

void
save_variadic_arguments (cumulative_args_t state,
			 const function_arg_info &last, int *pretend_size,
			 int second_time)
{
  rtx_insn *before = get_last_insn ();
  limit_vector_arguments (state);
  stock.calls.setup_incoming_varargs (state, last, pretend_size, second_time);
  move_saved_vectors (before ? NEXT_INSN (before) : get_insns ());
}

void
start_va_list (tree list, rtx next_argument)
{
  crtl->args.info.sse_regno += lost_argument_registers;
  stock.expand_builtin_va_start (list, next_argument);
  crtl->args.info.sse_regno -= lost_argument_registers;
}

/* For __builtin_apply, which would save and restore part of the key.  */
fixed_size_mode
raw_argument_mode (int regno)
{
  if (!apply_can_skip_registers)
    fatal_error (input_location, "%<__builtin_apply%> would save the key of "
				 "%<abi=pinned%>; use GCC 13 or later");
  return lost_register_p (regno) ? as_a<fixed_size_mode> (VOIDmode)
				 : stock.calls.get_raw_arg_mode (regno);
}

/* The key must be fetched again after a guarded call.  */
bool
allows_tail_call_p (tree callee, tree call)
{
  return !guarded_p (callee) && stock.function_ok_for_sibcall (callee, call);
}

/* An option that has our value for a while.  */
class option_override
{
public:
  void
  begin (int &option, int value)
  {
    if (!std::exchange (m_active, true))
      m_users_value = option;
    option = value;
  }

  void
  end (int &option)
  {
    if (std::exchange (m_active, false))
      option = m_users_value;
  }

private:
  bool m_active = false;
  int m_users_value = 0;
};

option_override ipa_ra, shrink_wrap;
bool rbp_withheld;

} // namespace

void
change_target_hooks ()
{
  stock = targetm;
  targetm.target_option.can_inline_p = can_inline_p;
  targetm.asm_out.output_mi_thunk = output_thunk;
  targetm.asm_out.print_patchable_function_entry = print_before_entry;
  targetm.asm_out.function_prologue = print_at_entry;
  targetm.asm_out.select_section = select_section;
  targetm.asm_out.unique_section = unique_section;
  targetm.calls.fntype_abi = abi_of_type;
  targetm.calls.insn_callee_abi = abi_of_call;
  targetm.calls.function_arg = place_of_argument<&call_hooks::function_arg>;
  targetm.calls.function_incoming_arg
      = place_of_argument<&call_hooks::function_incoming_arg>;
  if (!pinned_p ())
    return;
  targetm.conditional_register_usage = choose_registers;
  targetm.calls.function_arg_advance = skip_argument;
  targetm.calls.setup_incoming_varargs = save_variadic_arguments;
  targetm.calls.get_raw_arg_mode = raw_argument_mode;
  targetm.expand_builtin_va_start = start_va_list;
  targetm.function_ok_for_sibcall = allows_tail_call_p;
}

/* "expand" writes those notes only under -fipa-ra.  */
void
begin_noting_callees ()
{
  ipa_ra.begin (flag_ipa_ra, 1);
}

void
end_noting_callees ()
{
  ipa_ra.end (flag_ipa_ra);
}

void
suspend_shrink_wrapping ()
{
  shrink_wrap.begin (flag_shrink_wrap, 0);
}

void
resume_shrink_wrapping ()
{
  shrink_wrap.end (flag_shrink_wrap);
}

/* The back end sets its order anew for each target attribute, and has no hook
   for it.  So this changes what the allocator has made of that.  */
void
allocate_rbp_last ()
{
  for (int kind = 0; kind < N_REG_CLASSES; kind++)
    {
      short *order = ira_class_hard_regs[kind];
      short *place_of = ira_class_hard_reg_index[kind];
      for (short at = place_of[BP_REG];
	   at >= 0 && at + 1 < ira_class_hard_regs_num[kind]
	   && GENERAL_REGNO_P (order[at + 1]);
	   at++)
	{
	  std::swap (place_of[order[at]], place_of[order[at + 1]]);
	  std::swap (order[at], order[at + 1]);
	}
    }
}

/* Each function starts from this set, and adds rbp if that is its frame
   pointer.  */
void
withhold_rbp ()
{
  HARD_REG_SET &withheld = this_target_ira_int->x_no_unit_alloc_regs;
  rbp_withheld = !TEST_HARD_REG_BIT (withheld, BP_REG);
  SET_HARD_REG_BIT (withheld, BP_REG);
}

void
release_rbp ()
{
  if (std::exchange (rbp_withheld, false))
    CLEAR_HARD_REG_BIT (this_target_ira_int->x_no_unit_alloc_regs, BP_REG);
}

} // namespace ccfi
