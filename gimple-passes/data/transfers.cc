/* Marks for the routines of libc that are told how many bytes to move.

     before:  n = read (fd, path, 9);    after:  n = read (fd, path, 9);
						 sign_bytes (path, ..., n);

   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/data/transfers.h"

#include "gimple-passes/data/data.h"
#include "gimple-passes/hooks/call-site.h"

namespace ccfi
{
namespace
{

const int NONE = -1;

/* What a routine's result says of how much it has written.  */
enum class result
{
  nothing,
  count,
  length /* Of the string, had there been room.  */
};

/* A routine of libc's whose arguments, or result, say how far it goes.  */
struct transfer
{
  const char *names;
  int target; /* Each of these is an argument's index.  */
  int source;
  int size; /* With none, and no result, the target gets a string.  */
  int unit = NONE;
  result returns = result::nothing;
};

const transfer transfers[] = {
  { " memcpy memmove mempcpy __mempcpy __memcpy_chk __memmove_chk "
    "__mempcpy_chk __ccfi_memmove ",
    0, 1, 2 },
  { " bcopy ", 1, 0, 2 },
  { " memset __memset_chk strncpy stpncpy ", 0, NONE, 2 },
  { " bzero explicit_bzero getentropy arc4random_buf ", 0, NONE, 1 },
  { " strcpy stpcpy __strcpy_chk ", 0, NONE, NONE },
  { " sprintf vsprintf __sprintf_chk ", 0, NONE, NONE, NONE, result::length },
  { " snprintf vsnprintf __snprintf_chk ", 0, NONE, 1, NONE, result::length },
  { " strlcpy ", 0, NONE, 2, NONE, result::length },
  { " read pread pread64 recv recvfrom readlink ", 1, NONE, 2, NONE,
    result::count },
  { " getrandom ", 0, NONE, 1, NONE, result::count },
  { " fread fread_unlocked ", 0, NONE, 2, 1, result::count },
  { " write pwrite pwrite64 send sendto ", NONE, 1, 2 },
  { " fwrite fwrite_unlocked ", NONE, 0, 2, 1 },
  { " memcmp memchr memrchr strncmp strncasecmp ", NONE, 0, 2 },
  { " memcmp strncmp strncasecmp strncpy stpncpy ", NONE, 1, 2 },
  { " strnlen strndup ", NONE, 0, 1 },
};

/* One argument of such a call.  */
class transfer_site
{
public:
  transfer_site (gcall *call, unsigned index, tree pointer, data_object object)
      : m_call (call), m_index (static_cast<int> (index)),
	m_object (std::move (object)),
	m_name (library_name (intended_callee (call))), m_pointer (pointer)
  {
  }

  const transfer *known_transfer () const;
  bool overruns_p (const transfer &known) const;
  void mark (const transfer &known);

private:
  tree bytes_in (const transfer &known, tree count) const;
  tree meant_factor (const transfer &known) const;
  tree count_written (builder &code, const transfer &known, tree room) const;

  gcall *m_call;
  int m_index;
  data_object m_object;
  std::string m_name;
  tree m_pointer;
};

const transfer *
transfer_site::known_transfer () const
{
  for (const transfer &known : transfers)
    if (among_p (known.names, m_name)
	&& (known.target == m_index || known.source == m_index)
	&& (known.size == NONE || integer_argument_p (m_call, known.size))
	&& (known.unit == NONE || integer_argument_p (m_call, known.unit))
	&& (known.returns == result::nothing
	    || INTEGRAL_TYPE_P (gimple_call_return_type (m_call))))
      return &known;
  return nullptr;
}

tree
transfer_site::bytes_in (const transfer &known, tree count) const
{
  tree bytes = fold_convert (size_type_node, count);
  return known.unit == NONE
	     ? bytes
	     : fold_build2 (
		   MULT_EXPR, size_type_node, bytes,
		   fold_convert (size_type_node,
				 gimple_call_arg (m_call, known.unit)));
}

/* Return 1 if the call is meant to write the data, else 0.  A computed size
   that ends inside a structure may be the overflow of its first buffer.  */
tree
transfer_site::meant_factor (const transfer &known) const
{
  tree room = known.size == NONE
		  ? NULL_TREE
		  : bytes_in (known, gimple_call_arg (m_call, known.size));
  if (m_object.whole_p () || (room && TREE_CODE (room) == INTEGER_CST))
    return size_argument (1);
  if (!room)
    return size_argument (0);
  return build1 (NOP_EXPR, size_type_node,
		 fold_build2 (GE_EXPR, boolean_type_node, room,
			      size_argument (int_size_in_bytes (
				  m_object.element_type ()))));
}

/* Return how many units the call has written, as CODE after it finds, or null.
   ROOM is the most that it may, or null.  */
tree
transfer_site::count_written (builder &code, const transfer &known,
			      tree room) const
{
  if (known.returns == result::nothing)
    return room;
  call_site site = { m_call, nullptr };
  tree count
      = fold_convert (long_integer_type_node, site.capture_result (code));
  if (known.returns == result::length)
    count = fold_build2 (PLUS_EXPR, TREE_TYPE (count), count,
			 build_one_cst (TREE_TYPE (count)));
  count = fold_convert (size_type_node,
			fold_build2 (MAX_EXPR, TREE_TYPE (count), count,
				     build_zero_cst (TREE_TYPE (count))));
  return room ? fold_build2 (MIN_EXPR, size_type_node, count, room) : count;
}

/* Whether the call is seen to write past the object, into its neighbours.  */
bool
transfer_site::overruns_p (const transfer &known) const
{
  tree size
      = known.size == NONE ? NULL_TREE : gimple_call_arg (m_call, known.size);
  return known.target == m_index && known.returns == result::nothing
	 && m_object.bounded_p () && size && tree_fits_shwi_p (size)
	 && tree_to_shwi (size)
		> int_size_in_bytes (TREE_TYPE (m_object.reference ()));
}

void
transfer_site::mark (const transfer &known)
{
  if (known.target != NONE && known.source != NONE
      && m_object.self_evident_p ()
      && carries_data_p (gimple_call_arg (m_call, known.target),
			 gimple_call_arg (m_call, known.source)))
    return;

  builder code (m_call);
  if (known.source == m_index)
    {
      bool string = startswith (m_name.c_str (), "st");
      m_object.check (code,
		      { m_pointer,
			bytes_in (known, gimple_call_arg (m_call, known.size)),
			string ? CCFI_RANGE_STRING : CCFI_RANGE_UNSET });
      code.insert_before (first_hook_of (m_call));
      return;
    }
  /* The call's result may take the place of an argument.  */
  m_object.locate (code);
  tree start = code.copy_of (m_pointer);
  tree meant = code.value_of (meant_factor (known));
  tree unit
      = code.copy_of (code.value_of (bytes_in (known, size_argument (1))));
  tree room
      = known.size == NONE
	    ? NULL_TREE
	    : code.copy_of (code.value_of (fold_convert (
		  size_type_node, gimple_call_arg (m_call, known.size))));
  code.insert_before (first_hook_of (m_call));
  tree count = count_written (code, known, room);
  tree length = count ? fold_build2 (MULT_EXPR, size_type_node, count, unit)
		      : size_argument (-1);
  m_object.sign (
      code, { start, fold_build2 (MULT_EXPR, size_type_node, length, meant),
	      count ? 0 : uint32_t{ CCFI_RANGE_STRING } });
  code.insert_after (m_call);
}

} // namespace

bool
among_p (const char *names, const std::string &name)
{
  return strstr (names, (' ' + name + ' ').c_str ());
}

bool
integer_argument_p (gcall *call, int index)
{
  return index < static_cast<int> (gimple_call_num_args (call))
	 && INTEGRAL_TYPE_P (TREE_TYPE (gimple_call_arg (call, index)));
}

tree
intended_callee (gcall *call)
{
  tree target
      = gimple_call_internal_p (call) ? NULL_TREE : gimple_call_fn (call);
  if (target && TREE_CODE (target) == SSA_NAME
      && routine_called_by (SSA_NAME_DEF_STMT (target)) == routine::redirect)
    target = gimple_call_arg (SSA_NAME_DEF_STMT (target), 0);
  return target ? gimple_call_addr_fndecl (target) : NULL_TREE;
}

std::optional<bool>
mark_transfer (gcall *call, unsigned index, tree pointer,
	       const data_object &object)
{
  transfer_site site (call, index, pointer, object);
  const transfer *known = site.known_transfer ();
  if (!known)
    return std::nullopt;
  site.mark (*known);
  return !site.overruns_p (*known);
}

} // namespace ccfi
