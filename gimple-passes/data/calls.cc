/* Marks for calls that are given a pointer to protected data, and will neither
   check nor sign it.

     before:  dirname (path);     after:  check_bytes (path, ...);
					  dirname (path);
					  sign_bytes (path, ...);

   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/data/data.h"

#include "gimple-passes/data/transfers.h"
#include "gimple-passes/evidence/evidence.h"

namespace ccfi
{
namespace
{

/* These keep the tags, or end them, or do not look.  */
const char handlers_of_blocks[]
    = " free realloc reallocarray mmap mmap64 munmap mremap madvise "
      "posix_madvise mprotect pkey_mprotect mincore mlock munlock msync "
      "_ZnwmPv _ZnamPv ";

/* These take a callback, but are done with the pointer when they return.  */
const char searchers[] = " qsort qsort_r bsearch lfind ";

/* These keep it.  */
const char keepers[] = " strtok strtok_r putenv setbuf setvbuf fmemopen ";

/* These return a pointer into their first argument.  */
const char finders[]
    = " strchr strrchr strchrnul strstr strcasestr strpbrk memchr memrchr "
      "memmem strcpy stpcpy strncpy stpncpy strcat strncat mempcpy fgets "
      "getcwd dirname basename __xpg_basename ";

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
  bool ignores_contents_p () const;
  bool may_keep_p () const;
  bool string_p () const;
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
    return completed (type) == seen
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
  if (gimple_call_internal_p (call))
    return true;
  std::optional<bool> followed = mark_transfer (call, index, pointer, object);
  return followed ? *followed
		  : handover (call, index, pointer, object).mark ();
}

} // namespace ccfi
