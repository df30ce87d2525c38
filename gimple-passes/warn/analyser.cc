/* "ccfi-warn" points at code that may get pointers past the instrumentation,
   and so draw a false alarm.  It changes nothing.

     void swap (void *a, void *b, size_t n)
     { ... ((char *) a)[i] = ((char *) b)[i]; ... }    warning: copies by hand
     swap (&handlers[0], &handlers[1], size);          warning: hands over ...

   It is an IPA pass, so that it knows which functions copy by hand before it
   looks at their callers.  It runs before "free_lang_data", which under -flto
   makes the structures behind pointers incomplete, and before any inlining.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/warn/untyped-copies.h"
#include "plugin/passes.h"

namespace ccfi
{
namespace
{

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
      if (location_t copy = find_untyped_copies (fn))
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
