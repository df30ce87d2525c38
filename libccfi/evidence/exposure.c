/* What the graph of evidence says of slots and of hardened functions.
   SPDX-License-Identifier: MIT  */

#include "libccfi/evidence/exposure.h"

#include "libccfi/evidence/memo.h"
#include "libccfi/evidence/paths.h"
#include "libccfi/evidence/writers.h"
#include "libccfi/modules/late.h"
#include "libccfi/modules/linkage.h"
#include "libccfi/modules/references.h"

#include <string.h>

static bool
has_place_p (const struct ccfi_nodes *set, enum ccfi_place place)
{
  return ccfi_nodes_have_p (set, ccfi_place_node (place));
}

static bool
defined_by_p (uint32_t node, void *module)
{
  return node % 2 && ccfi_defines_node_p (module, node);
}

static bool
hardened_imports_p (const struct ccfi_module *module, void *symbol)
{
  return module->role == CCFI_MODULE_HARDENED
	 && ccfi_imports_p (module, *(const uint32_t *)symbol);
}

static bool
ask_whether_imported (const void *symbol)
{
  return ccfi_module_any (hardened_imports_p, (void *)symbol);
}

/* A call that the linker has bound leads to no namesake in MODULE.  */
static bool
imported_from_p (uint32_t node, void *module)
{
  return defined_by_p (node, module)
	 && ccfi_answer (ccfi_fact (CCFI_CLAIM_IMPORTED, node, 0),
			 CCFI_UNTIL_ANY_CHANGE, ask_whether_imported, &node);
}

struct definition
{
  const struct ccfi_module *module;
  uint32_t symbol;
};

static bool
ask_whether_hardened (const void *data)
{
  const struct definition *definition = data;
  return ccfi_lists_p (definition->module, CCFI_PLACE_DEFINED,
		       definition->symbol);
}

/* Whether hardened code in MODULE defines SYMBOL.  */
static bool
hardened_symbol_p (const struct ccfi_module *module, uint32_t symbol)
{
  return ccfi_answer (
      ccfi_fact (CCFI_CLAIM_HARDENED_SYMBOL, module->start, symbol),
      CCFI_UNTIL_ANY_CHANGE, ask_whether_hardened,
      &(struct definition){ module, symbol });
}

static bool
accounts_for_p (const struct ccfi_module *module, void *symbol)
{
  uint32_t node = *(const uint32_t *)symbol;
  return ccfi_defines_node_p (module, node)
	 || ccfi_lists_p (module, CCFI_PLACE_DEFINED, node);
}

static bool
ask_whether_accounted_for (const void *symbol)
{
  return ccfi_module_any (accounts_for_p, (void *)symbol);
}

/* Only stock objects in a hardened module define a symbol and leave no trace.
 */
static bool
unaccounted_p (uint32_t node, void *data)
{
  (void)data;
  return node % 2
	 && !ccfi_answer (ccfi_fact (CCFI_CLAIM_ACCOUNTED_FOR, node, 0),
			  CCFI_UNTIL_ANY_CHANGE, ask_whether_accounted_for,
			  &node);
}

static bool
stock_export_p (uint32_t node, void *module)
{
  return defined_by_p (node, module) && !hardened_symbol_p (module, node);
}

struct search
{
  const struct ccfi_nodes *reached;
  const char *found;
};

static bool
find_stock_end (const struct ccfi_module *module, void *data)
{
  struct search *search = data;
  search->found = ccfi_path_of (module);
  if (ccfi_foreign_p (module))
    return ccfi_node_any (search->reached, imported_from_p, (void *)module);
  if (module->role != CCFI_MODULE_HARDENED)
    return false;
  if (ccfi_has_stock_code_p (module)
      && (ccfi_node_any (search->reached, stock_export_p, (void *)module)
	  || ccfi_node_any (search->reached, unaccounted_p, NULL)))
    return true;
  search->found = ccfi_nodes_have_p (search->reached, ccfi_users_node (module))
		      ? ccfi_user_of (module)
		      : NULL;
  return search->found;
}

/* Return the path of a module whose stock code is among REACHED, or null.  */
static const char *
stock_end (const struct ccfi_nodes *reached)
{
  struct search search = { reached, NULL };
  if (ccfi_module_any (find_stock_end, &search))
    return search.found;
  const char *found = NULL;
  if (has_place_p (reached, CCFI_PLACE_WRITERS))
    found = ccfi_some_writer (false);
  if (!found && has_place_p (reached, CCFI_PLACE_CXX_WRITERS))
    found = ccfi_some_writer (true);
  if (!found && has_place_p (reached, CCFI_PLACE_LOOKED_UP))
    found = ccfi_some_looked_up ();
  return found;
}

struct meeting
{
  const struct ccfi_nodes *reached;
  const struct ccfi_module *fast;
};

/* Whether MODULE signs, and its edges to the fast module are among those
   reached.  */
static bool
meets_fast_module_p (const struct ccfi_module *module, void *data)
{
  const struct meeting *meeting = data;
  if (module->role != CCFI_MODULE_HARDENED || module->wholly_fast)
    return false;
  bool writers = has_place_p (meeting->reached, CCFI_PLACE_WRITERS)
		 || has_place_p (meeting->reached, CCFI_PLACE_CXX_WRITERS);
  if (writers && ccfi_links_to_p (module, meeting->fast))
    return true;
  return (writers
	  || ccfi_nodes_have_p (meeting->reached, ccfi_users_node (module)))
	 && ccfi_links_to_p (meeting->fast, module);
}

static bool
find_fast_end (const struct ccfi_module *module, void *data)
{
  struct search *search = data;
  search->found = ccfi_path_of (module);
  return module->wholly_fast
	 && (ccfi_node_any (search->reached, imported_from_p, (void *)module)
	     || ccfi_module_any (
		 meets_fast_module_p,
		 &(struct meeting){ search->reached, module }));
}

/* Likewise for any module that signs nothing.  */
static const char *
unsigning_end (const struct ccfi_nodes *reached)
{
  struct search search = { reached, NULL };
  return ccfi_module_any (find_fast_end, &search) ? search.found
						  : stock_end (reached);
}

/* Likewise for what copies bytes with no such module.  */
static const char *
copying_end (const struct ccfi_nodes *reached)
{
  if (has_place_p (reached, CCFI_PLACE_KERNEL))
    return "the kernel";
  if (has_place_p (reached, CCFI_PLACE_SHARED_MEMORY))
    return "shared memory";
  if (has_place_p (reached, CCFI_PLACE_VECTORS))
    return "vector instructions";
  return has_place_p (reached, CCFI_PLACE_BASE_SYSTEM) ? "the base system"
						       : NULL;
}

static bool
in_base_p (uint32_t node, void *data)
{
  (void)data;
  return node % 2 && ccfi_base_defines_p (node);
}

static const char *
exposed_to (uint32_t slots, enum ccfi_edge_label label)
{
  struct ccfi_nodes reached = { 0 };
  ccfi_nodes_add (&reached, slots);
  ccfi_follow (&reached, label);
  const char *found = NULL;
  if (label == CCFI_EDGE_TYPED)
    found
	= ccfi_node_any (&reached, in_base_p, NULL) ? "the base system" : NULL;
  else if (label & (CCFI_EDGE_COPIES | CCFI_EDGE_CLONES))
    found = copying_end (&reached);
  if (!found && label != CCFI_EDGE_TYPED)
    found = unsigning_end (&reached);
  ccfi_nodes_release (&reached);
  return !found && label == CCFI_EDGE_FILLS
	     ? exposed_to (slots, CCFI_EDGE_OFFERS)
	     : found;
}

struct question
{
  uint32_t slots;
  enum ccfi_edge_label label;
};

static bool
ask_whether_exposed (const void *data)
{
  const struct question *question = data;
  return exposed_to (question->slots, question->label);
}

bool
ccfi_exposed_p (uint32_t slots, enum ccfi_edge_label label)
{
  return ccfi_answer (ccfi_fact (CCFI_CLAIM_EXPOSED, slots, label),
		      CCFI_UNTIL_ANY_CHANGE, ask_whether_exposed,
		      &(struct question){ slots, label });
}

const char *
ccfi_exposed_to (uint32_t slots)
{
  const char *found = exposed_to (slots, CCFI_EDGE_FILLS);
  return found ? found : exposed_to (slots, CCFI_EDGE_COPIES);
}

static uint32_t
type_node (uint32_t type)
{
  return ccfi_node (CCFI_NODE_TYPE, type);
}

struct naming
{
  const struct ccfi_piece *function;
  struct ccfi_nodes *set;
};

static void
add_name (struct ccfi_nodes *set, const char *name)
{
  ccfi_nodes_add (set, ccfi_function_node (name, CCFI_ANY_TYPE));
}

/* A version script may export the function under yet another name.  */
static bool
add_names (const struct ccfi_module *module, void *data)
{
  const struct naming *naming = data;
  const char *scope_end = strrchr (naming->function->name, ':');
  const char *name = scope_end ? scope_end + 1 : naming->function->name;
  add_name (naming->set, name);
  ccfi_nodes_add (naming->set, ccfi_function_node (
				   name, ccfi_piece_type (naming->function)));
  const char *symbol = ccfi_symbol_of (module, naming->function->start);
  if (symbol)
    add_name (naming->set, symbol);
  return true;
}

/* Add the nodes that stand for FUNCTION of MODULE.  */
static void
add_own_nodes (struct ccfi_nodes *set, const struct ccfi_module *module,
	       const struct ccfi_piece *function)
{
  ccfi_nodes_add (set, type_node (ccfi_piece_type (function)));
  ccfi_late_in_place (module, add_names, &(struct naming){ function, set });
}

/* Likewise, and the node by which exempt code may have loaded it.  */
static void
add_function (struct ccfi_nodes *set, const struct ccfi_module *module,
	      const struct ccfi_piece *function)
{
  ccfi_nodes_add (set, ccfi_place_node (CCFI_PLACE_ALL_FUNCTIONS));
  add_own_nodes (set, module, function);
}

bool
ccfi_cast_to_p (const struct ccfi_module *module,
		const struct ccfi_piece *function, uint32_t type)
{
  struct ccfi_nodes reached = { 0 };
  add_own_nodes (&reached, module, function);
  ccfi_follow (&reached, CCFI_EDGE_CASTS);
  bool cast = ccfi_nodes_have_p (&reached, type_node (CCFI_ANY_TYPE));
  /* Else one exempt load of a type that is ever lost would lift all types.  */
  ccfi_nodes_add (&reached, ccfi_place_node (CCFI_PLACE_ALL_FUNCTIONS));
  ccfi_follow (&reached, CCFI_EDGE_CASTS);
  cast = cast || ccfi_nodes_have_p (&reached, type_node (type));
  ccfi_nodes_release (&reached);
  return cast;
}

bool
ccfi_stored_in_p (const struct ccfi_module *module,
		  const struct ccfi_piece *function, uint32_t type,
		  uint32_t slots)
{
  struct ccfi_nodes reached = { 0 };
  ccfi_nodes_add (&reached, type_node (type));
  if (function)
    add_function (&reached, module, function);
  ccfi_follow (&reached, CCFI_EDGE_CASTS | CCFI_EDGE_STORES);
  bool stored = ccfi_nodes_have_p (&reached, slots);
  ccfi_nodes_release (&reached);
  return stored;
}

struct import
{
  uintptr_t address;
  struct ccfi_nodes *set;
};

static bool
add_alias (const struct ccfi_function_symbol *symbol, void *data)
{
  const struct import *import = data;
  if (symbol->address == import->address)
    add_name (import->set, symbol->name);
  return false;
}

static bool
add_aliases (const struct ccfi_module *module, void *import)
{
  return ccfi_function_symbol_any (module, add_alias, import);
}

bool
ccfi_import_stored_in_p (const struct ccfi_module *module, uintptr_t function,
			 uint32_t type, uint32_t slots)
{
  struct ccfi_nodes reached = { 0 };
  ccfi_late_in_place (module, add_aliases,
		      &(struct import){ function, &reached });
  /* With no name, as for an ifunc's choice, any constant may be this one.  */
  bool constant = ccfi_named_by_hardened_p (function);
  if (constant && !reached.count)
    return true;
  ccfi_follow (&reached, CCFI_EDGE_CASTS);
  if (!constant || ccfi_writer_p (module)
      || ccfi_known_p (ccfi_fact (CCFI_CLAIM_ALLOWED, function, 0))
      || ccfi_nodes_have_p (&reached, type_node (CCFI_ANY_TYPE)))
    ccfi_nodes_add (&reached, type_node (type));
  ccfi_follow (&reached, CCFI_EDGE_CASTS | CCFI_EDGE_STORES);
  bool stored = ccfi_nodes_have_p (&reached, slots);
  ccfi_nodes_release (&reached);
  return stored;
}

bool
ccfi_given_to_stock_code_p (const struct ccfi_module *module,
			    const struct ccfi_piece *function)
{
  struct ccfi_nodes reached = { 0 };
  add_own_nodes (&reached, module, function);
  ccfi_follow (&reached, CCFI_EDGE_CASTS | CCFI_EDGE_STORES | CCFI_EDGE_FILLS
			     | CCFI_EDGE_COPIES);
  bool given = stock_end (&reached);
  ccfi_nodes_release (&reached);
  return given;
}

bool
ccfi_handed_over_p (const struct ccfi_module *module,
		    const struct ccfi_piece *function, uint32_t type)
{
  struct ccfi_nodes reached = { 0 };
  ccfi_nodes_add (&reached, type_node (type));
  add_function (&reached, module, function);
  /* A user can ask for it, and with no type it can go anywhere.  */
  ccfi_nodes_add (&reached, ccfi_users_node (module));
  ccfi_follow (&reached, ~CCFI_EDGE_LISTS);
  if (ccfi_nodes_have_p (&reached, type_node (CCFI_ANY_TYPE)))
    ccfi_nodes_add (&reached, ccfi_place_node (CCFI_PLACE_WRITERS));
  bool handed = copying_end (&reached) || unsigning_end (&reached);
  ccfi_nodes_release (&reached);
  return handed;
}
