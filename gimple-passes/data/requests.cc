/* Which data the program asks to have protected.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/data/requests.h"

#include "gimple-passes/mark/slots.h"
#include "plugin/attributes.h"
#include "plugin/exemptions.h"
#include "plugin/fields.h"

namespace ccfi
{
namespace
{

/* Whether TYPE goes by the name of one of libc's locks.  */
bool
lock_p (tree type)
{
  tree name = identifier_of (type);
  if (!name)
    return false;
  std::string text = IDENTIFIER_POINTER (name);
  tree original = DECL_P (TYPE_NAME (type))
		      ? DECL_ORIGINAL_TYPE (TYPE_NAME (type))
		      : NULL_TREE;
  return (startswith (text.c_str (), "pthread_") && text != "pthread_t")
	 || text == "sem_t" || text == "mtx_t" || text == "cnd_t"
	 || (original && lock_p (original));
}

/* Return why the contents of DECL cannot be followed, or null.  */
const char *
obstacle_of (tree decl)
{
  tree type = strip_array_types (TREE_TYPE (decl));
  if (TYPE_ATOMIC (type) || lock_p (type))
    return "threads change it at once";
  if (TREE_ADDRESSABLE (type) && !protected_type_p (type))
    return "its class has a copy constructor or a destructor of its own";
  if (TREE_CODE (decl) == FIELD_DECL
      && (!fixed_field_p (decl)
	  || (open_array_p (decl) && !marked_protected_p (decl)
	      && !protected_type_p (type))))
    return "it has no fixed size or place";
  return nullptr;
}

void
warn_of_obstacle (tree decl, const char *obstacle)
{
  std::string name = holder_name (decl), remedy;
  if (name.empty ())
    {
      name = type_name (TREE_TYPE (decl));
      remedy = "protect that type too";
    }
  else if (TREE_CODE (decl) == FIELD_DECL && !marked_protected_p (decl))
    remedy = quoted ("ccfi_loose") + " on it, or "
	     + quoted ("field:" + name + "=loose")
	     + " in the ignorelist, leaves it out";
  warn_of_gap (DECL_SOURCE_LOCATION (decl),
	       "cannot protect " + quoted (name) + ", since " + obstacle,
	       remedy);
}

} // namespace

bool
protected_type_p (tree type)
{
  return RECORD_OR_UNION_TYPE_P (type)
	 && (marked_protected_p (type)
	     || exemptions_of_type (type).protected_data);
}

bool
protected_p (tree decl, bool requested)
{
  /* Pointers to code have checks of their own.  */
  if ((!requested && !marked_protected_p (decl)) || DECL_VIRTUAL_P (decl)
      || callback_type_p (strip_array_types (TREE_TYPE (decl))))
    return false;
  const char *obstacle = obstacle_of (decl);
  static std::set<unsigned> told;
  if (obstacle && !in_lto_p && told.insert (DECL_UID (decl)).second)
    warn_of_obstacle (decl, obstacle);
  return !obstacle;
}

void
warn_of_gap (location_t location, const std::string &gap,
	     const std::string &remedy)
{
  if (LOCATION_LOCUS (location) == UNKNOWN_LOCATION && current_function_decl)
    location = DECL_SOURCE_LOCATION (current_function_decl);
  auto_diagnostic_group group;
  bool strict = exchange_werror (false);
  if (warning_at (location, 0, "ccfi %s", gap.c_str ()) && !remedy.empty ())
    inform (location, "%s", remedy.c_str ());
  exchange_werror (strict);
}

void
warn_of_relocated_local (tree local)
{
  if (marked_protected_p (local))
    warn_of_gap (
	DECL_SOURCE_LOCATION (local),
	"cannot protect " + quoted (holder_name (local))
	    + ", since it is a coroutine's, a result, or of variable size",
	"protect a structure around it");
}

std::string
quoted (const std::string &text)
{
  return open_quote + text + close_quote;
}

bool
last_field_p (tree field)
{
  for (tree next = DECL_CHAIN (field); next; next = DECL_CHAIN (next))
    if (TREE_CODE (next) == FIELD_DECL)
      return false;
  return TREE_CODE (DECL_CONTEXT (field)) == RECORD_TYPE;
}

bool
open_array_p (tree field)
{
  tree type = TREE_TYPE (field);
  return TREE_CODE (type) == ARRAY_TYPE
	 && int_size_in_bytes (type) <= int_size_in_bytes (TREE_TYPE (type))
	 && last_field_p (field);
}

} // namespace ccfi
