/* Whether protected data may lie in memory that nothing has signed.
   SPDX-License-Identifier: MIT  */

#include "libccfi/evidence/fresh-data.h"

#include "libccfi/evidence/memo.h"
#include "libccfi/evidence/paths.h"
#include "libccfi/support/spare-stack.h"

struct question
{
  uint32_t node;
  enum ccfi_place list;
};

static bool
lists_p (const struct ccfi_module *module, void *data)
{
  const struct question *question = data;
  return module->role == CCFI_MODULE_HARDENED
	 && ccfi_lists_p (module, question->list, question->node);
}

static bool
ask_whether_listed (const void *question)
{
  return ccfi_module_any (lists_p, (void *)question);
}

static bool
answer (uintptr_t data)
{
  const struct question *question = (const struct question *)data;
  return ccfi_answer (
      ccfi_fact (CCFI_CLAIM_DATA_LISTED, question->node, question->list),
      CCFI_UNTIL_ANY_CHANGE, ask_whether_listed, question);
}

static bool
listed_p (uint32_t node, enum ccfi_place list)
{
  return ccfi_test_with_room (answer,
			      (uintptr_t)&(struct question){ node, list });
}

/* Where a program allocates the type by name, an untyped parameter or field is
   taken to lead to such an object.  */
bool
ccfi_unseen_start_p (uint32_t node)
{
  return listed_p (node, CCFI_PLACE_UNSEEN_DATA)
	 || (listed_p (node, CCFI_PLACE_CAST_DATA)
	     && !listed_p (node, CCFI_PLACE_ALLOCATED_DATA));
}

bool
ccfi_regrown_p (uint32_t node)
{
  return listed_p (node, CCFI_PLACE_REGROWN_DATA);
}
