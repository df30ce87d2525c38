/* The loose check for vtable pointers, after the Itanium C++ ABI, sections
   2.5 and 2.9.5.
   SPDX-License-Identifier: MIT  */

#include "libccfi/loose/vtables.h"

#include "libccfi/evidence/exposure.h"
#include "libccfi/evidence/memo.h"
#include "libccfi/evidence/paths.h"
#include "libccfi/evidence/writers.h"
#include "libccfi/loose/fast.h"
#include "libccfi/modules/late.h"
#include "libccfi/modules/linkage.h"
#include "libccfi/support/spare-stack.h"
#include "libccfi/tags/facts.h"

#include <string.h>

struct type_info;

/* The two words before the place that a vtable pointer points at.  */
struct vtable_head
{
  intptr_t offset_to_top;
  const struct type_info *type;
};

struct type_info
{
  const struct vtable_head *vptr;
  const char *name;
  union
  {
    const struct type_info *single_base;
    struct
    {
      uint32_t flags;
      uint32_t base_count;
    };
  };
  struct
  {
    const struct type_info *type;
    intptr_t offset_and_flags;
  } bases[];
};

enum inheritance
{
  NOT_A_CLASS,
  NO_BASE,
  SINGLE_BASE,
  MANY_BASES
};

static bool
constant_p (const void *address)
{
  return ccfi_constant_p ((uintptr_t)address);
}

static bool
named_type_p (const struct type_info *type)
{
  return constant_p (type) && constant_p (&type->name)
	 && constant_p (type->name);
}

/* The kind of a type_info shows in its own dynamic type.  */
static enum inheritance
inheritance_of (const struct type_info *type)
{
  if (!named_type_p (type) || !constant_p (&type->vptr[-1].type)
      || !named_type_p (type->vptr[-1].type))
    return NOT_A_CLASS;

  const char *kind = type->vptr[-1].type->name;
  if (strcmp (kind, "N10__cxxabiv117__class_type_infoE") == 0)
    return NO_BASE;
  if (strcmp (kind, "N10__cxxabiv121__vmi_class_type_infoE") == 0)
    return MANY_BASES;
  /* libstdc++ has a kind of its own for the exception that streams throw.  */
  if (strcmp (kind, "N10__cxxabiv120__si_class_type_infoE") == 0
      || strcmp (kind, "St19__iosfail_type_info") == 0)
    return SINGLE_BASE;
  return NOT_A_CLASS;
}

/* Stands for an offset that is not known, or that does not matter.  */
#define ANYWHERE INTPTR_MIN

/* Whether TEST holds for the name of TYPE or of a base, which lies OFFSET
   bytes into it.  */
static bool
subobject_any (const struct type_info *type, intptr_t offset,
	       ccfi_string_test *test, void *data)
{
  const int offset_shift = 8, virtual_flag = 1;
  enum inheritance inheritance = inheritance_of (type);
  if (inheritance == NOT_A_CLASS)
    return false;
  /* A star marks the name of a class with internal linkage.  */
  if ((offset == 0 || offset == ANYWHERE)
      && test (type->name + (*type->name == '*'), data))
    return true;
  if (inheritance == SINGLE_BASE)
    return subobject_any (type->single_base, offset, test, data);
  for (uint32_t i = 0; inheritance == MANY_BASES && i < type->base_count; i++)
    {
      intptr_t place = type->bases[i].offset_and_flags;
      if (subobject_any (type->bases[i].type,
			 offset == ANYWHERE || place & virtual_flag
			     ? ANYWHERE
			     : offset - (place >> offset_shift),
			 test, data))
	return true;
    }
  return false;
}

/* Return the head of the table at VPTR if that is read-only, or null.  */
static const struct vtable_head *
head_of (uintptr_t vptr)
{
  const struct vtable_head *head = (const struct vtable_head *)vptr - 1;
  return vptr % sizeof vptr == 0 && constant_p (head)
		 && constant_p (&head->type)
	     ? head
	     : NULL;
}

/* Likewise for the class that its RTTI gives.  */
static const struct type_info *
class_of (uintptr_t vptr)
{
  const struct vtable_head *head = head_of (vptr);
  return head && head->offset_to_top == (int32_t)head->offset_to_top
		 && inheritance_of (head->type) != NOT_A_CLASS
	     ? head->type
	     : NULL;
}

bool
ccfi_class_name_any (uintptr_t vptr, ccfi_string_test *test, void *data)
{
  const struct type_info *type = class_of (vptr);
  return type && subobject_any (type, ANYWHERE, test, data);
}

static const char *
class_name (const char *vtable_symbol)
{
  return vtable_symbol + (*vtable_symbol ? strlen ("_ZTV") : 0);
}

uint32_t
ccfi_class_node (const char *name)
{
  return ccfi_node (CCFI_NODE_CLASS, ccfi_name_hash (class_name (name)));
}

static bool
wanted_class_p (const char *name, void *wanted)
{
  return !*(const char *)wanted || strcmp (name, wanted) == 0;
}

static bool
code_p (uintptr_t address)
{
  struct ccfi_module module;
  return ccfi_module_find (address, &module)
	 && ccfi_module_rights (&module, address) & PF_X;
}

/* Whether TABLE is an entry of a vtable with RTTI.  */
static bool
within_vtable_p (const uintptr_t *table)
{
  while (constant_p (table - 1) && code_p (table[-1]))
    table--;
  return class_of ((uintptr_t)table);
}

struct use
{
  uintptr_t vptr;
  const char *name;
  uint32_t access;
};

static bool
ask_whether_no_rtti (const void *module)
{
  return ccfi_lists_p (module, CCFI_PLACE_NO_RTTI,
		       ccfi_place_node (CCFI_PLACE_NO_RTTI));
}

static bool
ask_whether_cxx (const void *module)
{
  return ccfi_links_as_cxx_p (module);
}

/* The base system has RTTI; libc's tables of stream functions have none, and
   also start with two zeros.  */
static bool
fits_without_rtti_p (const struct ccfi_module *module, const struct use *use)
{
  const uintptr_t *table = (const uintptr_t *)use->vptr;
  size_t number = use->access & CCFI_TYPE_MASK;
  bool calls = number && number != CCFI_NO_ENTRY;
  const struct vtable_head *head = head_of (use->vptr);
  if (!head || module->role == CCFI_MODULE_BASE
      || module->role == CCFI_MODULE_RUNTIME
      || (calls
	  && !(constant_p (&table[number - 1]) && code_p (table[number - 1]))))
    return false;

  bool fast = use->access & CCFI_ACCESS_FAST;
  if (fast && ccfi_of_other_classes_p (module, use->vptr, use->name))
    return false;
  bool writer = ccfi_writer_p (module);
  if (!head->type && head->offset_to_top == (int32_t)head->offset_to_top
      && (ccfi_answer_for (module, CCFI_CLAIM_NO_RTTI, CCFI_FOR_GOOD,
			   ask_whether_no_rtti)
	  || (writer
	      && ccfi_answer_for (module, CCFI_CLAIM_LINKS_AS_CXX,
				  CCFI_FOR_GOOD, ask_whether_cxx))))
    return true;

  /* C may make an interface from a table of functions, as for COM.  */
  return (writer || module->wholly_fast) && constant_p (table)
	 && code_p (*table) && !within_vtable_p (table)
	 && ((ccfi_class_of (use->access) == CCFI_CLASS_LOOSE && !fast)
	     || ccfi_exposed_p (ccfi_class_node (use->name), CCFI_EDGE_FILLS));
}

static bool
examine (uintptr_t data)
{
  const struct use *use = (const struct use *)data;
  struct ccfi_module module;
  if (!ccfi_module_find (use->vptr - sizeof (struct vtable_head), &module))
    return false;
  const struct type_info *type = class_of (use->vptr);
  if (!type)
    return fits_without_rtti_p (&module, use);

  bool exact = use->access & CCFI_TYPE_MASK;
  if (!subobject_any (type,
		      exact ? -head_of (use->vptr)->offset_to_top : ANYWHERE,
		      wanted_class_p, (void *)class_name (use->name)))
    return false;
  /* An exception can come through any import, and its methods are called.  */
  if (module.role != CCFI_MODULE_HARDENED && *use->name
      && !ccfi_writer_p (&module))
    ccfi_note_writer (&module);
  return true;
}

bool
ccfi_standard_vtable_p (uintptr_t vptr)
{
  struct ccfi_module module;
  if (!ccfi_module_find (vptr, &module)
      || ccfi_module_header (&module, PT_INTERP))
    return false;
  const struct type_info *type = class_of (vptr);
  if (!type || *module.path)
    return false;

  /* Mangled names in std start with S.  The rest of the library is in
     namespaces with reserved names, or in none at all.  */
  const char *name = type->name + strspn (type->name, "*N");
  return *name == 'S'
	 || strncmp (name + strspn (name, "0123456789"), "__", 2) == 0
	 || (strstr (name, "_GLOBAL__N_") && strstr (name, "_error_category"));
}

bool
ccfi_vtable_fits_p (uintptr_t vptr, const char *name, uint32_t access)
{
  if (vptr >> CCFI_ADDRESS_BITS)
    return false;
  struct ccfi_block fact = ccfi_fact (
      CCFI_CLAIM_VTABLE, vptr, ccfi_mix (*name ? (uintptr_t)name : 0, access));
  if (ccfi_known_p (fact))
    return true;
  struct use use = { vptr, name, access };
  struct ccfi_module module;
  if (!ccfi_test_with_room (examine, (uintptr_t)&use)
      && !(ccfi_module_find (vptr, &module) && ccfi_late_replaced_p (&module)
	   && ccfi_test_with_room (examine, (uintptr_t)&use)))
    return false;
  ccfi_learn (fact);
  return true;
}
