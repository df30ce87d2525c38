/* Which callbacks in a union can be bound to their addresses.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/layout.h"

#include "gimple-passes/mark/type-memo.h"
#include "plugin/hashes.h"

namespace ccfi
{
namespace
{

const HOST_WIDE_INT word = 8;
const size_t most_variant_slots = 64;

struct callback
{
  tree type;
  HOST_WIDE_INT offset;
};

/* One in a member of the union WHOLE.  */
struct variant_slot : callback
{
  tree whole;
};

const std::vector<callback> &callbacks_in (tree type);

std::vector<callback>
list_callbacks (tree type)
{
  std::vector<callback> found;
  auto too_many = [&found] { return found.size () > most_variant_slots; };
  auto add = [&found] (tree part, HOST_WIDE_INT start) {
    for (const callback &each : callbacks_in (part))
      found.push_back ({ each.type, start + each.offset });
  };
  HOST_WIDE_INT size = int_size_in_bytes (type);
  if (callback_type_p (type))
    found.push_back ({ type, 0 });
  else if (size <= 0)
    found.resize (most_variant_slots + 1);
  else if (TREE_CODE (type) == ARRAY_TYPE)
    for (HOST_WIDE_INT i = 0;
	 i < size && !too_many () && (i == 0 || !found.empty ());
	 i += int_size_in_bytes (TREE_TYPE (type)))
      add (TREE_TYPE (type), i);
  else
    any_field_p (type, [&] (tree field) {
      /* A callback that is itself in a union stays loose.  */
      if (TREE_CODE (type) == RECORD_TYPE || variant_p (field))
	add (TREE_TYPE (field), int_byte_position (field));
      return too_many ();
    });
  found.resize (std::min (found.size (), most_variant_slots + 1));
  return found;
}

/* Return those in TYPE, but stop at too many.  */
const std::vector<callback> &
callbacks_in (tree type)
{
  static type_memo<std::vector<callback>> memo;
  return memo.get (type, [type] {
    return declares_slots_p (type) ? list_callbacks (type)
				   : std::vector<callback> ();
  });
}

/* Whether programs keep anything at all in a pointer to TYPE, as a Lisp does
   in one to its cells, which are or have the union WHOLE.  */
bool
generic_pointee_p (tree type, tree whole)
{
  type = completed (type);
  if (!COMPLETE_TYPE_P (type) || type == whole)
    return true;
  if (!RECORD_OR_UNION_TYPE_P (type))
    return int_size_in_bytes (type) == 1;
  return any_field_p (type, [whole] (tree field) {
    return TYPE_MAIN_VARIANT (TREE_TYPE (field)) == whole;
  });
}

/* Whether what TYPE has at OFFSET may be there to write or copy SLOT.  What
   lies in more than one further union is too remote; NESTED says whether TYPE
   is in one.  */
bool
raw_at_p (tree type, HOST_WIDE_INT offset, const variant_slot &slot,
	  bool nested)
{
  HOST_WIDE_INT size = int_size_in_bytes (type);
  if (offset < 0 || (size >= 0 && offset >= size))
    return false;
  if (callback_type_p (type))
    return function_pointer_type_p (type)
		   && function_pointer_type_p (slot.type)
	       ? type_hash (type) != type_hash (slot.type)
	       : type != slot.type;
  if (TREE_CODE (type) == ARRAY_TYPE)
    return buffer_p (type)
	   || (int_size_in_bytes (TREE_TYPE (type)) > 0
	       && raw_at_p (TREE_TYPE (type),
			    offset % int_size_in_bytes (TREE_TYPE (type)),
			    slot, nested));
  if (POINTER_TYPE_P (type))
    return generic_pointee_p (TREE_TYPE (type), slot.whole);
  if (!RECORD_OR_UNION_TYPE_P (type))
    return TREE_CODE (type) == INTEGER_TYPE
	   && (size >= word || (size > 1 && TYPE_UNSIGNED (type)));
  bool is_union = TREE_CODE (type) != RECORD_TYPE;
  if (is_union && nested)
    return false;
  return any_field_p (type, [&] (tree field) {
    return TREE_CODE (byte_position (field)) != INTEGER_CST
	   || raw_at_p (TREE_TYPE (field), offset - int_byte_position (field),
			slot, nested || is_union);
  });
}

/* Whether the union member OTHER may be a raw view of SLOT.  */
bool
overlays_p (tree other, const variant_slot &slot)
{
  tree type = TREE_TYPE (other);
  if (RECORD_OR_UNION_TYPE_P (strip_array_types (type)))
    return raw_at_p (type, slot.offset, slot, false);
  return int_size_in_bytes (type) < 0
	 || int_size_in_bytes (type) >= slot.offset + word;
}

} // namespace

bool
variant_p (tree member)
{
  static std::map<unsigned, bool> known;
  tree type = TREE_TYPE (member);
  if (!RECORD_OR_UNION_TYPE_P (type) || method_pointer_type_p (type))
    return false;
  auto [place, added] = known.try_emplace (DECL_UID (member), false);
  if (!added)
    return place->second;

  tree whole = TYPE_MAIN_VARIANT (DECL_CONTEXT (member));
  const std::vector<callback> &slots = callbacks_in (type);
  if (slots.size () > most_variant_slots)
    return false;
  return place->second = !any_field_p (whole, [&] (tree other) {
	   return other != member
		  && std::any_of (slots.begin (), slots.end (),
				  [other, whole] (const callback &slot) {
				    return overlays_p (other, { slot, whole });
				  });
	 });
}

} // namespace ccfi
