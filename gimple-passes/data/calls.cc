/* Marks for calls that are given a pointer to protected data, and will neither
   check nor sign it.

     before:  strcpy (path, name);    after:  strcpy (path, name);
	      execv (path, argv);             sign_bytes (path, ...);
					      check_bytes (path, ...);
					      execv (path, argv);

   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/data/data.h"

#include "gimple-passes/evidence/evidence.h"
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

/* These keep the tags, or end them, or do not look.  */
const char handlers_of_blocks[]
    = " free realloc reallocarray mmap mmap64 munmap mremap madvise "
      "posix_madvise mprotect pkey_mprotect mincore mlock munlock msync "
      "_ZnwmPv _ZnamPv ";

/* These take a callback, but are done with the pointer when they return.  */
const char searchers[] = " qsort qsort_r bsearch lfind ";

/* These are not.  */
const char keepers[] = " strtok strtok_r putenv setbuf setvbuf fmemopen ";

/* These return a pointer into their first argument.  */
const char finders[]
    = " strchr strrchr strchrnul strstr strcasestr strpbrk memchr memrchr "
      "memmem "
      "strcpy stpcpy strncpy stpncpy strcat strncat mempcpy fgets getcwd "
      "dirname basename __xpg_basename ";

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

/* One argument of a call.  */
class handover
{
public:
  handover (gcall *call, unsigned index, tree pointer, data_object object)
      : m_call (call), m_index (static_cast<int> (index)),
	m_object (std::move (object)), m_callee (intended_callee (call)),
	m_name (library_name (m_callee)), m_pointer (pointer),
	m_parameter (parameter_type (call, index))
  {
    if (m_parameter && TREE_CODE (m_parameter) == UNION_TYPE
	&& TYPE_TRANSPARENT_AGGR (m_parameter))
      m_parameter = TREE_TYPE (first_field (m_parameter));
  }

  bool mark ();

private:
  const transfer *known_transfer () const;
  tree bytes_in (const transfer &known, tree count) const;
  tree meant_factor (const transfer &known) const;
  tree count_written (builder &code, const transfer &known, tree room) const;
  bool overruns_p (const transfer &known) const;
  bool ignores_contents_p () const;
  bool may_keep_p () const;
  bool string_p () const;
  void mark_transfer (const transfer &known);
  bool foreign_p () const;
  bool sized_p () const;
  bool writes_p () const;
  bool takes_callback_p () const;
  bool as_own_type_p () const;
  void mark_reader () const;
  void mark_writer ();

  gcall *m_call;
  int m_index;
  data_object m_object;
  tree m_callee;
  std::string m_name;
  tree m_pointer;
  tree m_parameter;
};

const transfer *
handover::known_transfer () const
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
handover::bytes_in (const transfer &known, tree count) const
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
handover::meant_factor (const transfer &known) const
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
handover::count_written (builder &code, const transfer &known, tree room) const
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
handover::overruns_p (const transfer &known) const
{
  tree size
      = known.size == NONE ? NULL_TREE : gimple_call_arg (m_call, known.size);
  return known.target == m_index && known.returns == result::nothing
	 && m_object.bounded_p () && size && tree_fits_shwi_p (size)
	 && tree_to_shwi (size)
		> int_size_in_bytes (TREE_TYPE (m_object.reference ()));
}

void
handover::mark_transfer (const transfer &known)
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

/* Whether the callee is another package's, and so knows of no protection.  */
bool
handover::foreign_p () const
{
  if (!m_callee)
    return false;
  /* _FORTIFY_SOURCE gives libc's routines a body.  */
  return fndecl_built_in_p (m_callee)
	 || (installed_p (m_callee) && DECL_EXTERNAL (m_callee)
	     && (imported_p (m_callee)
		 || !startswith (m_name.c_str (), "_Z")));
}

bool
handover::sized_p () const
{
  for (unsigned i = m_index + 1; i < gimple_call_num_args (m_call); i++)
    if (tree type = TREE_TYPE (gimple_call_arg (m_call, i));
	INTEGRAL_TYPE_P (type) && untyped_word_p (type))
      return true;
  return integer_argument_p (m_call, m_index + 1);
}

bool
handover::writes_p () const
{
  if (m_parameter)
    return !TYPE_READONLY (strip_array_types (TREE_TYPE (m_parameter)));
  if (!prototype_p (gimple_call_fntype (m_call))
      || m_name.find ("scanf") != std::string::npos
      || among_p (" ioctl fcntl fcntl64 prctl syscall ", m_name))
    return true;
  /* Among variable arguments a string is read, and a number is filled in.  */
  tree seen = element_at (m_pointer);
  return !m_object.self_evident_p () && !TYPE_READONLY (seen)
	 && (TREE_CODE (seen) == BOOLEAN_TYPE
	     || int_size_in_bytes (completed (seen)) > 1);
}

bool
handover::takes_callback_p () const
{
  return !callback_arguments (m_call).empty ();
}

bool
handover::as_own_type_p () const
{
  if (!m_parameter)
    return !m_object.self_evident_p ();
  tree seen = completed (strip_array_types (TREE_TYPE (m_parameter)));
  auto same_p = [seen] (tree type) {
    return completed (type) == completed (seen)
	   || (INTEGRAL_TYPE_P (type) && INTEGRAL_TYPE_P (seen)
	       && TYPE_PRECISION (type) == TYPE_PRECISION (seen));
  };
  return same_p (m_object.element_type ())
	 || (!VOID_TYPE_P (seen) && int_size_in_bytes (seen) > 1
	     && same_p (element_at (m_pointer)));
}

bool
handover::string_p () const
{
  tree seen = m_parameter ? TREE_TYPE (m_parameter) : element_at (m_pointer);
  return completed (seen) == char_type_node && !writes_p ()
	 && (!m_parameter || foreign_p () || !sized_p ());
}

void
handover::mark_reader () const
{
  builder code (m_call);
  if (string_p ())
    m_object.check (code,
		    { m_pointer, size_argument (-1), CCFI_RANGE_STRING });
  else
    m_object.check (
	code, { m_pointer, NULL_TREE, CCFI_RANGE_ALL | CCFI_RANGE_UNSET });
  code.insert_before (m_call);
}

/* The program's own function may use the object's name meanwhile.  */
void
handover::mark_writer ()
{
  builder code (m_call);
  m_object.locate (code);
  tree start = code.copy_of (m_pointer);
  m_object.check (code,
		  { start, NULL_TREE, CCFI_RANGE_ALL | CCFI_RANGE_WRITTEN });
  if (!foreign_p () || takes_callback_p ())
    m_object.sign (code,
		   { start, NULL_TREE, CCFI_RANGE_ALL | CCFI_RANGE_LENT });
  code.insert_before (m_call);
  m_object.sign (code, { start, NULL_TREE, CCFI_RANGE_ALL });
  code.insert_after (m_call);
}

bool
handover::ignores_contents_p () const
{
  bool wrapper = m_name.find ("alloc") != std::string::npos
		 || m_name.find ("free") != std::string::npos;
  return (m_object.self_evident_p ()
	  && (wrapper || among_p (searchers, m_name)))
	 || among_p (handlers_of_blocks, m_name)
	 || (m_callee
	     && (DECL_IS_OPERATOR_DELETE_P (m_callee)
		 || DECL_IS_OPERATOR_NEW_P (m_callee)))
	 || startswith (m_name.c_str (), "__builtin_")
	 || startswith (m_name.c_str (), "__cxa_");
}

/* Whether the callee is known to keep the pointer, or to write at once with
   other threads.  std::tie and std::ref return it in an object.  */
bool
handover::may_keep_p () const
{
  return among_p (keepers, m_name)
	 || (m_callee && standard_p (m_callee) && writes_p ()
	     && RECORD_OR_UNION_TYPE_P (gimple_call_return_type (m_call)))
	 || startswith (m_name.c_str (), "__atomic_")
	 || startswith (m_name.c_str (), "__sync_");
}

bool
handover::mark ()
{
  if (const transfer *known = known_transfer ())
    {
      mark_transfer (*known);
      return !overruns_p (*known);
    }
  if (ignores_contents_p ())
    return true;
  if (gimple_call_flags (m_call) & ECF_RETURNS_TWICE
      || (m_parameter && !POINTER_TYPE_P (m_parameter)))
    return m_object.self_evident_p ();

  bool own_type = as_own_type_p ();
  if (m_object.self_evident_p ())
    {
      /* A pointer with no size is only kept, for code that knows its type.  */
      bool bytes = m_parameter && !own_type
		   && !RECORD_OR_UNION_TYPE_P (TREE_TYPE (m_parameter));
      bool looks = bytes ? sized_p () && !takes_callback_p ()
			 : foreign_p () && (own_type || writes_p ());
      if (!looks)
	return true;
    }
  else if ((!m_object.bounded_p () && !string_p ())
	   || (takes_callback_p () && !own_type
	       && !among_p (searchers, m_name)))
    return false;

  if (!writes_p ())
    mark_reader ();
  else if (own_type || foreign_p ())
    mark_writer ();
  else
    return false;
  return !may_keep_p ();
}

} // namespace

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

bool
returns_into_argument_p (gcall *call, tree pointer)
{
  return among_p (finders, library_name (intended_callee (call)))
	 && gimple_call_arg (call, 0) == pointer;
}

bool
mark_data_argument (gcall *call, unsigned index, tree pointer,
		    const data_object &object)
{
  return gimple_call_internal_p (call)
	 || handover (call, index, pointer, object).mark ();
}

} // namespace ccfi
