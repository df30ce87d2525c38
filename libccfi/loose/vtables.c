/* The loose check for vtable pointers, after the Itanium C++ ABI, sections
   2.5 and 2.9.5.
   SPDX-License-Identifier: MIT  */

#include "libccfi/loose/vtables.h"

#include "libccfi/modules/late.h"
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

static bool
derives_from_p (const struct type_info *type, const char *base_name)
{
  enum inheritance inheritance = inheritance_of (type);
  if (inheritance == NOT_A_CLASS)
    return false;
  /* A star marks the name of a class with internal linkage.  */
  if (!*base_name
      || strcmp (type->name + (*type->name == '*'), base_name) == 0)
    return true;
  if (inheritance == SINGLE_BASE)
    return derives_from_p (type->single_base, base_name);
  if (inheritance == MANY_BASES)
    for (uint32_t i = 0; i < type->base_count; i++)
      if (derives_from_p (type->bases[i].type, base_name))
	return true;
  return false;
}

static bool
examine (uintptr_t vptr, const char *name)
{
  const struct vtable_head *head = (const struct vtable_head *)vptr - 1;
  if (vptr % sizeof vptr || !constant_p (head) || !constant_p (&head->type)
      || head->offset_to_top != (int32_t)head->offset_to_top)
    return false;
  if (head->type)
    return derives_from_p (head->type, *name ? name + strlen ("_ZTV") : name);

  /* Built with -fno-rtti, which the base system is not: libc's tables of
     stream functions also start with two zeros.  */
  struct ccfi_module module;
  return ccfi_module_find ((uintptr_t)head, &module)
	 && module.role != CCFI_MODULE_BASE
	 && module.role != CCFI_MODULE_RUNTIME;
}

bool
ccfi_standard_vtable_p (uintptr_t vptr)
{
  struct ccfi_module module;
  if (!ccfi_module_find (vptr, &module)
      || ccfi_module_header (&module, PT_INTERP) || !examine (vptr, ""))
    return false;
  const struct type_info *type = ((const struct vtable_head *)vptr - 1)->type;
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
ccfi_vtable_fits_p (uintptr_t vptr, const char *name)
{
  if (vptr >> CCFI_ADDRESS_BITS)
    return false;
  struct ccfi_block fact
      = ccfi_fact (CCFI_CLAIM_VTABLE, vptr, *name ? (uintptr_t)name : 0);
  if (ccfi_known_p (fact))
    return true;
  struct ccfi_module module;
  if (!examine (vptr, name)
      && !(ccfi_module_find (vptr, &module) && ccfi_late_replaced_p (&module)
	   && examine (vptr, name)))
    return false;
  ccfi_learn (fact);
  return true;
}
