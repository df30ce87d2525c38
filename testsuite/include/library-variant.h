// A library's value of any type, as Qt has it.
#pragma GCC system_header
#include <new>
struct Operations
{
  void (*copy) (void *to, const void *from);
  int (*use) (void *object);
};

int keep_move_and_use (const Operations &operations, void (*make) (void *));

template <typename T>
Operations
operations_of ()
{
  return { [] (void *to, const void *from) {
	    new (to) T (*static_cast<const T *> (from));
	  },
	   [] (void *object) { return static_cast<T *> (object)->size (); } };
}
