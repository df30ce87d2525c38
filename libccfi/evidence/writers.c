/* Which stock code has a real edge to hardened code.

   A "source" has one itself: it calls hardened code, dlsym has found something
   in it, or hardened code imports from it something that can give a function
   pointer.  What a source gives may come from its libraries, from those that
   build on it, and from its plug-ins.  All those are writers.
   SPDX-License-Identifier: MIT  */

#include "libccfi/evidence/writers.h"

#include "libccfi/evidence/memo.h"
#include "libccfi/evidence/paths.h"
#include "libccfi/modules/digest.h"
#include "libccfi/modules/late.h"
#include "libccfi/modules/linkage.h"
#include "libccfi/modules/origin.h"
#include "libccfi/modules/references.h"
#include "libccfi/support/line.h"

bool
ccfi_foreign_p (const struct ccfi_module *module)
{
  return module->role == CCFI_MODULE_STOCK
	 || (module->digest && module->digest->other_runtime);
}

static bool
hardened_p (const struct ccfi_module *module)
{
  return module->role == CCFI_MODULE_HARDENED && !ccfi_foreign_p (module);
}

/* Whether we serve a namespace of dlmopen's, or a static program's plug-ins,
   and so cannot list the modules that have loaded them.  */
static bool
guest_p (void)
{
  return *ccfi_state.modules[0].path;
}

static bool
ask_whether_calls_out (const void *module)
{
  return ccfi_stock_code_of (module) == CCFI_STOCK_CALLERS;
}

/* Whether MODULE has stock code that can call others.  */
static bool
stock_caller_p (const struct ccfi_module *module)
{
  return ccfi_foreign_p (module)
	 || (module->role == CCFI_MODULE_HARDENED
	     && ccfi_answer_for (module, CCFI_CLAIM_STOCK_CALLERS,
				 CCFI_FOR_GOOD, ask_whether_calls_out));
}

static bool
ask_whether_stock_code (const void *module)
{
  return ccfi_stock_code_of (module) != CCFI_NO_STOCK_CODE;
}

bool
ccfi_has_stock_code_p (const struct ccfi_module *module)
{
  return ccfi_answer_for (module, CCFI_CLAIM_STOCK_CODE, CCFI_FOR_GOOD,
			  ask_whether_stock_code);
}

struct pair
{
  const struct ccfi_module *user;
  const struct ccfi_module *owner;
};

static bool
any_import_p (struct ccfi_import import, void *data)
{
  const struct pair *pair = data;
  return ccfi_defines_node_p (pair->owner, import.symbol)
	 && !ccfi_defines_node_p (pair->user, import.symbol);
}

/* Whether the user has its own definition of IMPORT, which the owner's only
   happens to replace: as a template of the C++ library, or as a stranger's
   symbol that takes no callbacks.  */
static bool
namesake_p (struct ccfi_import import, const struct pair *pair)
{
  if (import.language == CCFI_CXX
      || !ccfi_defines_node_p (pair->user, import.symbol))
    return false;
  return import.language == CCFI_STANDARD_CXX
	 || !(
	     ccfi_lists_p (pair->owner, CCFI_PLACE_TAKERS, import.symbol)
	     || ccfi_imported_any (pair->owner, any_import_p,
				   &(struct pair){ pair->owner, pair->user }));
}

/* A program also exports its overrides of malloc and its copies of libraries'
   variables; only for those has it a relocation of its own.  To use any of
   these is not to know the other's types.  */
CCFI_COLD static bool
real_import_p (struct ccfi_import import, void *data)
{
  const struct pair *pair = data;
  return ccfi_defines_node_p (pair->owner, import.symbol)
	 && !ccfi_base_defines_p (import.symbol) && !namesake_p (import, pair)
	 && (*pair->owner->path
	     || !ccfi_imports_p (pair->owner, import.symbol));
}

bool
ccfi_links_to_p (const struct ccfi_module *user,
		 const struct ccfi_module *owner)
{
  bool opened = user->wholly_fast ? !owner->permanent
				  : ccfi_late_opened_unseen_p (owner);
  return (opened && ccfi_opens_modules_p (user))
	 || ccfi_depends_on_p (user, owner)
	 || ccfi_imported_any (user, real_import_p,
			       &(struct pair){ user, owner });
}

static bool
uses_p (const struct ccfi_module *user, const struct ccfi_module *owner)
{
  if (user->start == owner->start || user->role == CCFI_MODULE_BASE
      || user->role == CCFI_MODULE_RUNTIME)
    return user->start == owner->start && stock_caller_p (user);
  bool other_runtime
      = user->role == CCFI_MODULE_HARDENED && ccfi_foreign_p (user);
  return (other_runtime || ccfi_links_to_p (user, owner))
	 && stock_caller_p (user);
}

struct search
{
  const struct ccfi_module *module;
  const char *found;
};

static bool
find_user (const struct ccfi_module *module, void *data)
{
  struct search *search = data;
  search->found = ccfi_path_of (module);
  return uses_p (module, search->module);
}

const char *
ccfi_user_of (const struct ccfi_module *module)
{
  struct search search = { module, NULL };
  if (guest_p ())
    return ccfi_program_path ();
  return ccfi_module_any (find_user, &search) ? search.found : NULL;
}

static bool
unseen_in_hardened_p (const struct ccfi_module *module, void *data)
{
  (void)data;
  return module->role == CCFI_MODULE_HARDENED
	 && ccfi_looks_up_unseen_p (module);
}

static bool
ask_whether_unseen (const void *data)
{
  (void)data;
  return ccfi_module_any (unseen_in_hardened_p, NULL);
}

bool
ccfi_looked_up_p (const struct ccfi_module *module)
{
  return ccfi_signs_nothing_p (module)
	 && (ccfi_known_p (ccfi_fact (CCFI_CLAIM_LOOKED_UP, module->start,
				      (uintptr_t)module->digest))
	     || ccfi_answer (ccfi_fact (CCFI_CLAIM_LOOKED_UP_UNSEEN, 0, 0),
			     CCFI_UNTIL_HARDENED_CHANGE, ask_whether_unseen,
			     NULL));
}

void
ccfi_note_looked_up (const struct ccfi_module *module)
{
  if (ccfi_signs_nothing_p (module))
    ccfi_learn_evidence (ccfi_fact (CCFI_CLAIM_LOOKED_UP, module->start,
				    (uintptr_t)module->digest));
}

static bool
find_looked_up (const struct ccfi_module *module, void *found)
{
  *(const char **)found = ccfi_path_of (module);
  return ccfi_looked_up_p (module);
}

const char *
ccfi_some_looked_up (void)
{
  const char *found;
  return ccfi_module_any (find_looked_up, (void *)&found) ? found : NULL;
}

static struct ccfi_block
seen_to_write (const struct ccfi_module *module)
{
  return ccfi_fact (CCFI_CLAIM_SEEN_TO_WRITE, module->start,
		    (uintptr_t)module->digest);
}

void
ccfi_note_writer (const struct ccfi_module *module)
{
  ccfi_learn_evidence (seen_to_write (module));
}

/* The base system also gives to the functions that replace its own.  */
static bool
imported_from_p (uint32_t symbol, void *data)
{
  const struct pair *pair = data;
  return ccfi_defines_node_p (pair->owner, symbol)
	 && (pair->owner->role == CCFI_MODULE_BASE
	     || ccfi_imports_p (pair->user, symbol));
}

static bool
cxx_import_p (struct ccfi_import import, void *data)
{
  return import.language != CCFI_C && any_import_p (import, data);
}

/* Both can reach a callback that the base system keeps.  */
static bool
shared_hook_p (uint32_t symbol, void *module)
{
  return ccfi_base_defines_p (symbol) && ccfi_imports_p (module, symbol);
}

static bool
calls_taker_p (struct ccfi_import import, void *data)
{
  const struct ccfi_module *owner = data;
  return ccfi_defines_node_p (owner, import.symbol)
	 && ccfi_lists_p (owner, CCFI_PLACE_TAKERS, import.symbol);
}

/* Whether MODULE is hardened, and has an edge that makes GIVER a source.  The
   base system hides no code in a void *.  Any function in C++ can throw an
   object.  */
static bool
receives_from_p (const struct ccfi_module *module, void *giver)
{
  const struct ccfi_module *other = giver;
  struct pair pair = { module, other };
  if (!hardened_p (module))
    return false;
  if (other->role != CCFI_MODULE_BASE
      && (ccfi_listed_any (module, CCFI_PLACE_POSSIBLE_GIVERS, imported_from_p,
			   &pair)
	  || ccfi_listed_any (module, CCFI_PLACE_GIVERS, shared_hook_p, giver)
	  || uses_p (other, module)))
    return true;
  return ccfi_listed_any (module, CCFI_PLACE_GIVERS, imported_from_p, &pair)
	 || ccfi_imported_any (module,
			       ccfi_links_as_cxx_p (other)
				       && other->role != CCFI_MODULE_BASE
				   ? any_import_p
				   : cxx_import_p,
			       &pair)
	 || ccfi_imported_any (other, calls_taker_p, (void *)module);
}

static bool
ask_whether_source (const void *data)
{
  const struct ccfi_module *module = data;
  if (hardened_p (module))
    return stock_caller_p (module);
  return ccfi_module_any (receives_from_p, (void *)module);
}

static bool
source_p (const struct ccfi_module *module)
{
  return module->role != CCFI_MODULE_RUNTIME
	 && (ccfi_looked_up_p (module) || ccfi_known_p (seen_to_write (module))
	     || ccfi_answer_for (module, CCFI_CLAIM_SOURCE,
				 CCFI_UNTIL_HARDENED_CHANGE,
				 ask_whether_source));
}

/* The names of the sources' libraries, and of theirs.  */
struct libraries
{
  struct ccfi_nodes names;
  bool open_modules;
};

static bool
add_name (uint32_t name, void *names)
{
  ccfi_nodes_add (names, name);
  return false;
}

static bool
among_names_p (uint32_t name, void *names)
{
  return ccfi_nodes_have_p (names, name);
}

static bool
add_libraries (const struct ccfi_module *module, void *data)
{
  struct libraries *libraries = data;
  if (module->role != CCFI_MODULE_BASE
      && (ccfi_module_name_any (module, among_names_p, &libraries->names)
	  || source_p (module)))
    {
      ccfi_dependency_any (module, add_name, &libraries->names);
      libraries->open_modules
	  = libraries->open_modules
	    || (stock_caller_p (module) && ccfi_opens_modules_p (module));
    }
  return false;
}

static bool
source_beneath_p (const struct ccfi_module *module, void *user)
{
  return ccfi_foreign_p (module) && ccfi_depends_on_p (user, module)
	 && source_p (module);
}

CCFI_COLD static bool
ask_whether_writer (const void *data)
{
  const struct ccfi_module *module = data;
  if (ccfi_module_any (source_beneath_p, (void *)module))
    return true;

  struct libraries libraries = { 0 };
  size_t before;
  do
    {
      before = libraries.names.count;
      ccfi_module_any (add_libraries, &libraries);
    }
  while (libraries.names.count != before);
  bool writer
      = ccfi_module_name_any (module, among_names_p, &libraries.names)
	|| (libraries.open_modules && ccfi_late_opened_unseen_p (module));
  ccfi_nodes_release (&libraries.names);
  return writer;
}

bool
ccfi_writer_p (const struct ccfi_module *module)
{
  return (guest_p () && !hardened_p (module)) || source_p (module)
	 || (ccfi_foreign_p (module)
	     && ccfi_answer_for (module, CCFI_CLAIM_WRITER,
				 CCFI_UNTIL_ANY_CHANGE, ask_whether_writer));
}

static bool
find_writer (const struct ccfi_module *module, void *found)
{
  *(const char **)found = ccfi_path_of (module);
  if (hardened_p (module))
    return ccfi_has_stock_code_p (module);
  return ccfi_foreign_p (module) && source_p (module);
}

static bool
imports_cxx_from_p (const struct ccfi_module *module, void *owner)
{
  return hardened_p (module)
	 && ccfi_imported_any (module, cxx_import_p,
			       &(struct pair){ module, owner });
}

/* A module with its own copy of the C++ library imports at most an unwinder,
   or what its own one needs.  A static program does not even show that.  */
static bool
may_be_cxx_p (const struct ccfi_module *module)
{
  static const ccfi_short_name names[]
      = { "_Unwind_GetLanguageSpecificData", "_dl_find_object",
	  "dl_iterate_phdr" };
  return ccfi_imports_one_of_p (module, names, ARRAY_LENGTH (names))
	 || hardened_p (module) || ccfi_links_as_cxx_p (module)
	 || ccfi_module_any (imports_cxx_from_p, (void *)module);
}

CCFI_COLD static bool
find_cxx_writer (const struct ccfi_module *module, void *found)
{
  *(const char **)found = ccfi_path_of (module);
  return module->role != CCFI_MODULE_BASE && ccfi_writer_p (module)
	 && may_be_cxx_p (module);
}

const char *
ccfi_some_writer (bool only_cxx)
{
  const char *found;
  if (guest_p ())
    return ccfi_program_path ();
  return ccfi_module_any (only_cxx ? find_cxx_writer : find_writer,
			  (void *)&found)
	     ? found
	     : NULL;
}

struct import_search
{
  ccfi_address_test *test;
  void *data;
};

static bool
stock_imports_p (const struct ccfi_module *module, void *data)
{
  const struct import_search *search = data;
  return (module->wholly_fast || stock_caller_p (module))
	 && ccfi_relocated_any (module, search->test, search->data);
}

bool
ccfi_stock_imports_any (ccfi_address_test *test, void *data)
{
  return ccfi_module_any (stock_imports_p,
			  &(struct import_search){ test, data });
}

static bool
stock_relocates_p (const struct ccfi_module *module, void *address)
{
  return stock_caller_p (module)
	 && ccfi_relocates_p (module, (uintptr_t)address);
}

bool
ccfi_stock_imports_p (uintptr_t address)
{
  return ccfi_module_any (stock_relocates_p, (void *)address);
}

static bool
writer_relocates_p (const struct ccfi_module *module, void *address)
{
  return ccfi_relocates_p (module, (uintptr_t)address)
	 && ccfi_writer_p (module);
}

static bool
fast_module_relocates_p (const struct ccfi_module *module, void *address)
{
  return module->wholly_fast && ccfi_relocates_p (module, (uintptr_t)address);
}

bool
ccfi_fast_imports_p (uintptr_t address)
{
  return ccfi_module_any (fast_module_relocates_p, (void *)address);
}

bool
ccfi_writer_imports_p (uintptr_t address)
{
  return ccfi_module_any (writer_relocates_p, (void *)address);
}

static bool
ask_whether_looks_up (const void *module)
{
  return ccfi_looks_up_unseen_p (module);
}

static bool
looks_up_unseen_p (const struct ccfi_module *module, void *data)
{
  (void)data;
  return ccfi_answer_for (module, CCFI_CLAIM_LOOKS_UP, CCFI_FOR_GOOD,
			  ask_whether_looks_up)
	 && (module->role == CCFI_MODULE_HARDENED || ccfi_writer_p (module));
}

bool
ccfi_unseen_lookups_p (void)
{
  return ccfi_module_any (looks_up_unseen_p, NULL);
}

static bool
imports_from_p (const struct ccfi_module *module, void *owner)
{
  return hardened_p (module)
	 && ccfi_imported_any (module, any_import_p,
			       &(struct pair){ module, owner });
}

static bool
find_imported (const struct ccfi_module *module, void *found)
{
  *(const char **)found = ccfi_path_of (module);
  return ccfi_foreign_p (module)
	 && ccfi_module_any (imports_from_p, (void *)module);
}

const char *
ccfi_some_import (void)
{
  const char *found;
  return ccfi_module_any (find_imported, (void *)&found) ? found : NULL;
}
