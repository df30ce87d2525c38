/* Which ops pointers hardened code that was built without "ops" may write.
   SPDX-License-Identifier: MIT  */

#include "libccfi/evidence/without-ops.h"

#include "libccfi/evidence/memo.h"
#include "libccfi/evidence/paths.h"
#include "libccfi/evidence/writers.h"
#include "libccfi/modules/linkage.h"

static bool
marked_p (const struct ccfi_module *module, enum ccfi_place marker)
{
  return module->role == CCFI_MODULE_HARDENED
	 && ccfi_lists_p (module, marker, ccfi_place_node (marker));
}

bool
ccfi_lacks_ops_p (const struct ccfi_module *module)
{
  return marked_p (module, CCFI_PLACE_WITHOUT_OPS);
}

struct search
{
  const struct ccfi_nodes *reached;
  const struct ccfi_module *lacking;
  const char *found;
};

static bool
reached_p (const struct search *search, enum ccfi_place place)
{
  return ccfi_nodes_have_p (search->reached, ccfi_place_node (place));
}

static bool
reached_without_ops_p (uint32_t symbol, void *data)
{
  const struct search *search = data;
  return ccfi_nodes_have_p (search->reached, symbol)
	 && !ccfi_lists_p (search->lacking, CCFI_PLACE_WITH_OPS, symbol);
}

/* Whether MODULE has ops, and shares the slots' header with the lacking one.
 */
static bool
shares_header_p (const struct ccfi_module *module, void *data)
{
  const struct search *search = data;
  const struct ccfi_module *lacking = search->lacking;
  if (!marked_p (module, CCFI_PLACE_WITH_OPS))
    return false;
  bool installed = reached_p (search, CCFI_PLACE_WRITERS)
		   || reached_p (search, CCFI_PLACE_CXX_WRITERS);
  if (installed && ccfi_links_to_p (module, lacking))
    return true;
  return (installed
	  || ccfi_nodes_have_p (search->reached, ccfi_users_node (module)))
	 && (module->start == lacking->start
	     || ccfi_links_to_p (lacking, module));
}

static bool
find_end (const struct ccfi_module *module, void *data)
{
  struct search *search = data;
  search->lacking = module;
  search->found = ccfi_path_of (module);
  return ccfi_lacks_ops_p (module)
	 && ((!module->permanent && reached_p (search, CCFI_PLACE_LOOKED_UP))
	     || ccfi_listed_any (module, CCFI_PLACE_DEFINED,
				 reached_without_ops_p, search)
	     || ccfi_module_any (shares_header_p, search));
}

const char *
ccfi_exposed_without_ops_to (uint32_t slots)
{
  /* Its copies of untyped bytes carry tags, but not those of a structure.  */
  const enum ccfi_edge_label labels[]
      = { CCFI_EDGE_FILLS, CCFI_EDGE_OFFERS, CCFI_EDGE_COPIES };
  const char *found = NULL;
  for (size_t i = 0; !found && i < ARRAY_LENGTH (labels); i++)
    {
      struct ccfi_nodes reached = { 0 };
      ccfi_nodes_add (&reached, slots);
      ccfi_follow (&reached, labels[i]);
      struct search search = { .reached = &reached };
      found = ccfi_module_any (find_end, &search) ? search.found : NULL;
      ccfi_nodes_release (&reached);
    }
  return found;
}

static bool
ask_whether_exposed (const void *slots)
{
  return ccfi_exposed_without_ops_to (*(const uint32_t *)slots);
}

bool
ccfi_exposed_without_ops_p (uint32_t slots)
{
  return ccfi_answer (ccfi_fact (CCFI_CLAIM_EXPOSED_WITHOUT_OPS, slots, 0),
		      CCFI_UNTIL_ANY_CHANGE, ask_whether_exposed, &slots);
}
