/* What the fast level knows of classes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/fast/classes.h"

#include "gimple-passes/mark/slots.h"
#include "libccfi/include/graph.h"
#include "plugin/notes.h"

#include "ipa-utils.h"

namespace ccfi
{
namespace
{

/* Return null unless CLASS_TYPE is a class.  */
tree
binfo_of (tree class_type)
{
  return class_type && TREE_CODE (class_type) == RECORD_TYPE
	     ? TYPE_BINFO (completed (class_type))
	     : NULL_TREE;
}

/* Return the parts of an object of CLASS_TYPE that have a vtable pointer: the
   whole, and each base once.  */
std::vector<tree>
polymorphic_parts (tree class_type)
{
  std::vector<tree> parts;
  hash_set<tree> seen;
  auto add = [&] (tree part) {
    if (part && !vtable_name (BINFO_TYPE (part)).empty () && !seen.add (part))
      parts.push_back (part);
  };
  add (binfo_of (class_type));
  for (size_t next = 0; next < parts.size (); next++)
    for (unsigned i = 0; i < BINFO_N_BASE_BINFOS (parts[next]); i++)
      add (BINFO_BASE_BINFO (parts[next], i));
  return parts;
}

uint32_t
hash_of (tree class_type)
{
  /* The marks have the name from before LTO made it unique.  */
  std::string name = vtable_name (class_type);
  return ccfi_class_hash (name.substr (0, name.find (".lto_priv.")).c_str ());
}

/* Return the contents of VTABLE's record.  What does not fit there is left to
   the runtime's check.  */
std::vector<uint32_t>
classes_of (tree vtable)
{
  std::vector<tree> parts = polymorphic_parts (DECL_CONTEXT (vtable));
  /* Of the parts at one offset, only the outermost names its place.  */
  std::map<HOST_WIDE_INT, unsigned HOST_WIDE_INT> places;
  for (tree part : parts)
    {
      tree table;
      unsigned HOST_WIDE_INT place;
      if (BINFO_VTABLE (part)
	  && vtable_pointer_value_to_vtable (BINFO_VTABLE (part), &table,
					     &place)
	  && table == vtable)
	places.emplace (tree_to_shwi (BINFO_OFFSET (part)),
			place / UNITS_PER_WORD);
    }

  std::vector<uint32_t> classes;
  for (tree part : parts)
    if (auto place = places.find (tree_to_shwi (BINFO_OFFSET (part)));
	place != places.end ()
	&& place->second <= UINT32_MAX >> CCFI_CLASS_WORDS_SHIFT)
      classes.push_back (hash_of (BINFO_TYPE (part))
			 | depth_of (BINFO_TYPE (part))
			       << CCFI_CLASS_DEPTH_SHIFT
			 | place->second << CCFI_CLASS_WORDS_SHIFT);
  return classes;
}

} // namespace

uint32_t
depth_of (tree class_type)
{
  /* At most one direct base lies at the start and has a vtable pointer.  */
  uint32_t depth = 0;
  tree part = binfo_of (class_type);
  for (unsigned i = 0; part && i < BINFO_N_BASE_BINFOS (part);)
    if (tree base = BINFO_BASE_BINFO (part, i++);
	integer_zerop (BINFO_OFFSET (base))
	&& !vtable_name (BINFO_TYPE (base)).empty ())
      {
	part = base;
	i = 0;
	depth++;
      }
  return depth % CCFI_CLASS_DEPTHS;
}

void
record_classes ()
{
  varpool_node *node;
  FOR_EACH_VARIABLE (node)
    if (DECL_VIRTUAL_P (node->decl) && TREE_ASM_WRITTEN (node->decl)
	&& !node->alias && !node->in_other_partition
	&& !DECL_EXTERNAL (node->decl))
      record_writer (node->decl).classes (classes_of (node->decl));
}

} // namespace ccfi
