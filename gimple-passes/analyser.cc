/* "ccfi-warn" points at code that may get pointers past the instrumentation,
   and so draw a false alarm.  It changes nothing.

     void swap (void *a, void *b, size_t n)
     { ... ((char *) a)[i] = ((char *) b)[i]; ... }    warning: copies by hand
     swap (&handlers[0], &handlers[1], size);          warning: hands over ...

   It is an IPA pass, so that it knows which functions copy by hand before it
   looks at their callers.  It runs before "free_lang_data", which under -flto
   makes the structures behind pointers incomplete, and before any inlining.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/builder.h"
#include "plugin/attributes.h"
#include "plugin/passes.h"

#include "cfgloop.h"

namespace ccfi
{
namespace
{

template <typename Visitor>
void
for_each_statement (function *fn, Visitor visit)
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fn)
    for (gimple_stmt_iterator at = gsi_start_bb (bb); !gsi_end_p (at);
	 gsi_next (&at))
      visit (gsi_stmt (at));
}

/* Return the first callback in TYPE that is bound to its address, or null.  */
tree
bound_callback_in (tree type, slot_context context = {})
{
  type = strip_array_types (type);
  if (TREE_CODE (type) != RECORD_TYPE)
    return NULL_TREE;
  for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
    {
      if (TREE_CODE (field) != FIELD_DECL || context.in_field (field).loose)
	continue;
      if (DECL_VIRTUAL_P (field)
	  || callback_type_p (strip_array_types (TREE_TYPE (field))))
	return field;
      if (tree inner
	  = bound_callback_in (TREE_TYPE (field), context.in_field (field)))
	return inner;
    }
  return NULL_TREE;
}

/* Finish a warning that RECORD's callbacks are at risk.  */
void
note_callback (tree record)
{
  tree field = bound_callback_in (record);
  inform (DECL_SOURCE_LOCATION (field),
	  "%qs is valid only at the address and in the process where it was "
	  "stored; "
	  "%<field:%s=loose%> in the ignorelist lifts that",
	  holder_name (field).c_str (), holder_name (field).c_str ());
}

/* The analysis of one function.  It has no SSA form yet, so the flow of values
   is followed with no regard to order.  */
class function_analysis
{
public:
  explicit function_analysis (function *fn);

  /* Warn of copies that the runtime cannot follow, and return the first.  */
  location_t find_untyped_copies ();

private:
  /* Return the void * parameter, or the pointer to callbacks, that the address
     VALUE derives from, or null.  */
  tree
  source_of (tree value)
  {
    if (TREE_CODE (value) == ADDR_EXPR
	&& bound_callback_in (element_at (value)))
      return value;
    tree *source = m_sources.get (value);
    return source ? *source : NULL_TREE;
  }

  tree source_of_raw_memory (tree reference);
  bool copies_by_hand_p (gassign *stmt);
  bool shuffles_records_p (gcall *stmt);

  function *m_function;
  hash_map<tree, tree> m_sources;
  /* The values that were loaded from such memory as bytes or words.  */
  hash_set<tree> m_raw_values;
};

function_analysis::function_analysis (function *fn) : m_function (fn)
{
  for (tree parameter = DECL_ARGUMENTS (fn->decl); parameter;
       parameter = DECL_CHAIN (parameter))
    if (POINTER_TYPE_P (TREE_TYPE (parameter))
	&& (VOID_TYPE_P (element_at (parameter))
	    || bound_callback_in (element_at (parameter))))
      m_sources.put (parameter, parameter);

  for (bool changed = true; changed;)
    {
      changed = false;
      for_each_statement (fn, [&] (gimple *stmt) {
	if (!is_gimple_assign (stmt)
	    || !is_gimple_reg (gimple_assign_lhs (stmt)))
	  return;
	tree lhs = gimple_assign_lhs (stmt);
	tree rhs = gimple_assign_rhs1 (stmt);
	bool copy
	    = gimple_assign_single_p (stmt) || gimple_assign_cast_p (stmt);
	if (source_of_raw_memory (rhs)
	    || (copy && m_raw_values.contains (rhs)))
	  changed |= !m_raw_values.add (lhs);
	tree source = source_of (rhs);
	if (source && POINTER_TYPE_P (TREE_TYPE (lhs)) && !m_sources.get (lhs))
	  {
	    m_sources.put (lhs, source);
	    changed = true;
	  }
      });
    }
}

tree
function_analysis::source_of_raw_memory (tree reference)
{
  return TREE_CODE (reference) == MEM_REF && !folded_copy_p (reference)
		 && (INTEGRAL_TYPE_P (TREE_TYPE (reference))
		     || untyped_word_p (TREE_TYPE (reference)))
	     ? source_of (TREE_OPERAND (reference, 0))
	     : NULL_TREE;
}

bool
function_analysis::copies_by_hand_p (gassign *stmt)
{
  const class loop *around = gimple_bb (stmt)->loop_father;
  return around && loop_outer (around)
	 && m_raw_values.contains (gimple_assign_rhs1 (stmt))
	 && source_of_raw_memory (gimple_assign_lhs (stmt));
}

/* Whether STMT is a memcpy, in a loop, within one array of unknown type.  */
bool
function_analysis::shuffles_records_p (gcall *stmt)
{
  const class loop *around = gimple_bb (stmt)->loop_father;
  if (routine_called_by (stmt) != routine::copy || !around
      || !loop_outer (around))
    return false;
  tree source = source_of (gimple_call_arg (stmt, 0));
  return source && VOID_TYPE_P (element_at (source))
	 && source == source_of (gimple_call_arg (stmt, 1));
}

location_t
function_analysis::find_untyped_copies ()
{
  location_t by_hand = UNKNOWN_LOCATION;
  location_t shuffle = UNKNOWN_LOCATION;
  for_each_statement (m_function, [&] (gimple *stmt) {
    if (!by_hand && is_gimple_assign (stmt)
	&& copies_by_hand_p (as_a<gassign *> (stmt)))
      by_hand = gimple_location (stmt);
    else if (!shuffle && is_gimple_call (stmt)
	     && shuffles_records_p (as_a<gcall *> (stmt)))
      shuffle = gimple_location (stmt);
  });

  auto_diagnostic_group group;
  if (by_hand
      && warning_at (by_hand, 0,
		     "ccfi cannot follow this loop, which copies memory of "
		     "unknown type by hand"))
    inform (
	by_hand,
	"a callback that it moves is no longer valid; %<memcpy%> is followed");
  if (!by_hand && shuffle
      && warning_at (
	  shuffle, 0,
	  "ccfi sees no types in this hand-written sort or shuffle"))
    inform (shuffle, "it is followed only under %<copies=all%>, and only if "
		     "each callback is copied in one piece");
  return by_hand;
}

/* Warn if, in STMT, VALUE is converted to TYPE across the line between
   function pointers and the rest.  */
void
check_conversion (gimple *stmt, tree value, tree type)
{
  tree from = TREE_TYPE (value);
  bool from_function = function_pointer_type_p (from);
  if (!is_gimple_val (value) || TREE_CODE (value) == INTEGER_CST
      || from_function == function_pointer_type_p (type)
      || !untyped_word_p (from_function ? type : from)
      || vtable_entry_type_p (from) || vtable_entry_type_p (type)
      || TREE_CODE (TREE_TYPE (from_function ? from : type)) == METHOD_TYPE)
    return;

  auto_diagnostic_group group;
  location_t location = gimple_location (stmt);
  if (warning_at (
	  location, 0,
	  from_function
	      ? "ccfi stops tracking this function pointer at its cast to %qT"
	      : "ccfi cannot tell where this cast from %qT got its function "
		"pointer",
	  from_function ? type : from))
    inform (
	location,
	"it gets only the loose check, which any callable function passes");
}

/* Whether NODE has a name like those of allocators of shared memory.  */
bool
named_for_sharing_p (tree node)
{
  if (TREE_CODE (node) == SSA_NAME
      && is_gimple_assign (SSA_NAME_DEF_STMT (node)))
    node = gimple_assign_rhs1 (SSA_NAME_DEF_STMT (node));
  if (TREE_CODE (node) == COMPONENT_REF)
    node = TREE_OPERAND (node, 1);
  if (!DECL_P (node) || !DECL_NAME (node))
    return false;
  std::string name = std::string ("_") + IDENTIFIER_POINTER (DECL_NAME (node));
  for (const char *part :
       { "_shm", "_shpool", "_shared_mem", "Shmem", "SharedMem" })
    if (name.find (part) != std::string::npos)
      return true;
  return false;
}

bool
returns_shared_memory_p (gcall *stmt)
{
  tree callee = gimple_call_fndecl (stmt);
  std::string name = library_name (callee);
  if ((name == "mmap" || name == "mmap64") && gimple_call_num_args (stmt) > 3)
    {
      const unsigned map_shared = 1;
      tree flags = gimple_call_arg (stmt, 3);
      return TREE_CODE (flags) == INTEGER_CST
	     && (TREE_INT_CST_LOW (flags) & map_shared);
    }
  return callee && POINTER_TYPE_P (gimple_call_return_type (stmt))
	 && VOID_TYPE_P (TREE_TYPE (gimple_call_return_type (stmt)))
	 && (named_for_sharing_p (callee)
	     || (gimple_call_num_args (stmt)
		 && named_for_sharing_p (gimple_call_arg (stmt, 0))));
}

/* STMT gives POINTER a value that came from SOURCE.  */
void
check_shared_placement (gimple *stmt, tree pointer, gimple *source)
{
  auto_diagnostic_group group;
  if (source && is_gimple_call (source)
      && bound_callback_in (element_at (pointer))
      && returns_shared_memory_p (as_a<gcall *> (source))
      && warning_at (gimple_location (stmt), 0,
		     "ccfi cannot follow the callbacks of %qT into what looks "
		     "like shared memory",
		     element_at (pointer)))
    note_callback (element_at (pointer));
}

bool
transfers_bytes_p (const std::string &name)
{
  for (const char *known :
       { "read", "write", "pread", "pwrite", "pread64", "pwrite64", "fread",
	 "fwrite", "recv", "send", "recvfrom", "sendto", "mq_send",
	 "mq_receive", "msgsnd", "msgrcv" })
    if (name == known)
      return true;
  return false;
}

/* Whether STMT calls something shaped like qsort that we know nothing of.  */
bool
foreign_sort_p (gcall *stmt)
{
  tree callee = gimple_call_fndecl (stmt);
  return callee && DECL_EXTERNAL (callee) && DECL_NAME (callee)
	 && gimple_call_num_args (stmt) >= 4
	 && strstr (IDENTIFIER_POINTER (DECL_NAME (callee)), "sort");
}

class unit_analysis
{
public:
  void run ();

private:
  void check_statement (gimple *stmt);
  void check_arguments (gcall *stmt);
  bool check_handover (gcall *stmt, tree argument);

  /* Where each function copies by hand.  */
  hash_map<tree, location_t> m_copiers;
};

/* Return whether STMT drew a warning for ARGUMENT.  */
bool
unit_analysis::check_handover (gcall *stmt, tree argument)
{
  tree callee = gimple_call_fndecl (stmt);
  tree record = element_at (argument);
  location_t *copy = callee ? m_copiers.get (callee) : nullptr;
  if (!bound_callback_in (record)
      || !(copy || transfers_bytes_p (library_name (callee))
	   || foreign_sort_p (stmt)))
    return false;

  auto_diagnostic_group group;
  if (!warning_at (gimple_location (stmt), 0,
		   "ccfi may lose the callbacks of %qT, which is handed to "
		   "%qD as bytes",
		   record, callee))
    return false;
  if (copy)
    inform (*copy, "%qD copies by hand here", callee);
  note_callback (record);
  return true;
}

void
unit_analysis::check_arguments (gcall *stmt)
{
  tree signature = gimple_call_fntype (stmt);
  tree parameters = signature ? TYPE_ARG_TYPES (signature) : NULL_TREE;
  bool warned = false;
  for (unsigned i = 0; parameters && i < gimple_call_num_args (stmt);
       i++, parameters = TREE_CHAIN (parameters))
    {
      tree type = TREE_VALUE (parameters);
      check_conversion (stmt, gimple_call_arg (stmt, i), type);
      if (POINTER_TYPE_P (type) && !AGGREGATE_TYPE_P (TREE_TYPE (type))
	  && !warned)
	warned = check_handover (stmt, gimple_call_arg (stmt, i));
    }
}

void
unit_analysis::check_statement (gimple *stmt)
{
  if (routine_called_by (stmt) != routine::none)
    return;
  tree lhs = gimple_get_lhs (stmt);
  if (auto *call = dyn_cast<gcall *> (stmt))
    {
      check_arguments (call);
      if (lhs)
	check_shared_placement (stmt, lhs, stmt);
    }
  else if (is_gimple_assign (stmt)
	   && (gimple_assign_single_p (stmt) || gimple_assign_cast_p (stmt)))
    {
      tree rhs = gimple_assign_rhs1 (stmt);
      check_conversion (stmt, rhs, TREE_TYPE (lhs));
      if (TREE_CODE (rhs) == SSA_NAME && !bound_callback_in (element_at (rhs)))
	check_shared_placement (stmt, lhs, SSA_NAME_DEF_STMT (rhs));
      if (TREE_CODE (rhs) == ADDR_EXPR
	  && !AGGREGATE_TYPE_P (TREE_TYPE (TREE_OPERAND (rhs, 0)))
	  && protected_data_p (context_of (TREE_OPERAND (rhs, 0)).holder))
	warning_at (gimple_location (stmt), 0,
		    "ccfi neither signs nor checks protected data through "
		    "this pointer");
    }
}

void
unit_analysis::run ()
{
  cgraph_node *node;
  std::vector<function *> functions;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
  if (node->get_fun ()->cfg && !DECL_ARTIFICIAL (node->decl)
      && signs_pointers_p (node->decl))
    functions.push_back (node->get_fun ());
  /* The symbol table lists the newest first.  */
  std::reverse (functions.begin (), functions.end ());

  for (function *fn : functions)
    {
      push_cfun (fn);
      if (location_t copy = function_analysis (fn).find_untyped_copies ())
	m_copiers.put (fn->decl, copy);
      pop_cfun ();
    }
  for (function *fn : functions)
    {
      push_cfun (fn);
      for_each_statement (fn,
			  [this] (gimple *stmt) { check_statement (stmt); });
      pop_cfun ();
    }
}

const pass_data analyser_pass_data
    = describe_pass (SIMPLE_IPA_PASS, "ccfi-warn", 0);

class analyser_pass final : public simple_ipa_opt_pass
{
public:
  analyser_pass () : simple_ipa_opt_pass (analyser_pass_data, g)
  {
  }

  bool
  gate (function *) override
  {
    return options.warn && !in_lto_p;
  }

  unsigned
  execute (function *) override
  {
    unit_analysis ().run ();
    return 0;
  }
};

} // namespace

opt_pass *
make_analyser_pass ()
{
  return new analyser_pass;
}

} // namespace ccfi
