/* "ccfi-transactions" makes loose the slots that a transaction writes.

     before:  __transaction_atomic { __ccfi_store (&o->run, f); o->run = f; }

     after:   __transaction_atomic { __ccfi_unbind (&o->run); o->run = f; }

   libitm may delay the store or undo it, and would do neither to the tag.  A
   loose slot is valid with either value.

   The pass runs just before transactions are expanded, when their functions
   have been cloned and inlined.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/builder.h"
#include "gimple-passes/optimize/dead-marks.h"
#include "plugin/passes.h"

#include "trans-mem.h"

namespace ccfi
{
namespace
{

/* Return the layout of a lone slot of DOMAIN.  */
tree
one_slot (ccfi_domain domain)
{
  return layout_argument (
      { { 0, 0, 1, ccfi_access (domain, CCFI_CLASS_LOOSE, 0), 0 } }, "");
}

/* Return whether MARK must go.  If so, CODE has what takes its place.  */
bool
adapt (builder &code, gimple *mark)
{
  auto argument = [mark] (unsigned i) { return gimple_call_arg (mark, i); };
  switch (routine_called_by (mark))
    {
    case routine::store:
    case routine::store_method:
    case routine::move:
      code.call (routine::unbind,
		 { argument (0), size_argument (sizeof (uintptr_t)),
		   one_slot (CCFI_DOMAIN_LOOSE) });
      return true;
    case routine::store_data:
      code.call (routine::unbind,
		 { argument (0), argument (3), one_slot (CCFI_DOMAIN_DATA) });
      return true;
    case routine::move_object:
      code.call (routine::unbind,
		 { argument (0), argument (2), argument (3) });
      return true;
    case routine::copy:
      code.call (routine::unbind_copy,
		 { argument (0), argument (1), argument (2) });
      return true;
    case routine::drop:
      code.call (routine::zeroed, { argument (0), argument (1) });
      return true;
    case routine::sign_bytes:
      code.call (routine::sign_bytes,
		 { argument (0), argument (1), argument (2), argument (3),
		   argument (4),
		   code.value_of (fold_build2 (
		       BIT_IOR_EXPR, unsigned_type_node, argument (5),
		       access_argument (CCFI_RANGE_LENT))) });
      return true;
    case routine::check_bytes:
    case routine::export_object:
      /* It would read the original behind libitm's back.  */
      return true;
    default:
      return false;
    }
}

const pass_data transactions_pass_data
    = describe_pass (GIMPLE_PASS, "ccfi-transactions", PROP_cfg | PROP_ssa);

class transactions_pass final : public pointer_pass
{
public:
  transactions_pass () : pointer_pass (transactions_pass_data)
  {
  }

  bool
  gate (function *fn) override
  {
    return flag_tm && pointer_pass::gate (fn);
  }

  unsigned
  execute (function *fn) override
  {
    compute_transaction_bits ();
    for (gimple *mark : marks_of (fn))
      {
	builder code (mark);
	if (gimple_in_transaction (mark) && adapt (code, mark))
	  {
	    code.insert_before (mark);
	    remove_mark (mark);
	  }
      }
    mark_virtual_operands_for_renaming (fn);
    return TODO_update_ssa_only_virtuals;
  }
};

} // namespace

opt_pass *
make_transactions_pass ()
{
  return new transactions_pass;
}

} // namespace ccfi
