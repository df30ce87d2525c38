/* The fixed part of the programs that random_cxx.py writes.  Each includes
   only the standard headers that it needs, since those cost most of the time.
 */
#include "../../include/case.h"
#include <new>
#include <pthread.h>
#include <typeinfo>
#include <utility>

using Callback = long (*) (long);
long library_callback (long);

inline Callback
pick (unsigned n)
{
  static const Callback table[]
      = { [] (long a) { return a + 1; }, [] (long a) { return a * 3; },
	  library_callback, labs };
  return table[n % 4];
}

struct Base
{
  long built = 0;
  virtual ~Base () = default;
  virtual long run (long a) const = 0;
  virtual Base *clone () const = 0;
  long
  twice (long a) const
  {
    return 2 * run (a);
  }
};

template <int Number> struct Mixin
{
  virtual long
  number () const
  {
    return Number;
  }
};

Base *own_object (unsigned n);
Base *library_object (unsigned n);

inline Base *
any_object (unsigned n)
{
  return (n % 2 ? own_object : library_object) (n / 2);
}

struct Owner
{
  Base *object;
  explicit Owner (Base *owned) : object (owned)
  {
  }
  Owner (const Owner &other) : object (other.object->clone ())
  {
  }
  Owner &
  operator= (Owner other)
  {
    return std::swap (object, other.object), *this;
  }
  ~Owner ()
  {
    delete object;
  }
};

using Method = long (Base::*) (long) const;

template <typename A, typename B> struct Record
{
  char padding;
  A first;
  B second;
};

/* By default, one of the generated classes.  */
template <typename T, typename = void> struct Value
{
  static T
  make (unsigned)
  {
    return T ();
  }
  static uint64_t
  call (const Base &v)
  {
    return HIDE (&v)->run (4) + v.built;
  }
};

template <typename T>
T
make (unsigned n)
{
  return Value<T>::make (n * 7 + 3);
}
template <typename T>
uint64_t
call (const T &v)
{
  return Value<T>::call (v);
}

template <> struct Value<Callback>
{
  static Callback
  make (unsigned n)
  {
    return pick (n);
  }
  static uint64_t
  call (const Callback &v)
  {
    return v (-5);
  }
};

template <> struct Value<Owner>
{
  static Owner
  make (unsigned n)
  {
    return Owner (any_object (n));
  }
  static uint64_t
  call (const Owner &v)
  {
    return v.object->run (6) + strlen (typeid (*v.object).name ());
  }
};

template <> struct Value<Method>
{
  static Method
  make (unsigned n)
  {
    return n % 2 ? &Base::run : &Base::twice;
  }
  static uint64_t
  call (const Method &v)
  {
    return (Owner (any_object (3)).object->*v) (8);
  }
};

template <typename A, typename B> struct Value<Record<A, B>>
{
  static Record<A, B>
  make (unsigned n)
  {
    return { 1, ::make<A> (n), ::make<B> (n + 1) };
  }
  static uint64_t
  call (const Record<A, B> &v)
  {
    return ::call (v.first) * 31 + ::call (v.second);
  }
};

template <typename A, typename B> struct Value<std::pair<A, B>>
{
  static std::pair<A, B>
  make (unsigned n)
  {
    return { ::make<A> (n), ::make<B> (n + 1) };
  }
  static uint64_t
  call (const std::pair<A, B> &v)
  {
    return ::call (v.first) * 37 + ::call (v.second);
  }
};

template <typename T>
uint64_t
call_each (const T &values)
{
  uint64_t hash = 0;
  for (const auto &each : values)
    hash = hash * 41 + call (each);
  return hash;
}

/* A sequence that can insert.  */
template <typename T>
struct Value<T, decltype (std::declval<T> ().pop_back ())>
{
  static T
  make (unsigned n)
  {
    T v;
    for (unsigned i = 0; i < n % 4 + 2; i++)
      v.insert (i % 2 ? v.begin () : v.end (),
		::make<typename T::value_type> (n + i));
    v.erase (v.begin ());
    return v;
  }
  static uint64_t
  call (const T &v)
  {
    return call_each (v);
  }
};

#ifdef WITH_FUNCTIONAL
template <> struct Value<std::function<long (long)>>
{
  static std::function<long (long)>
  make (unsigned n)
  {
    if (n % 3 == 0)
      return pick (n);
    if (n % 3 == 1)
      return [inner = pick (n)] (long a) { return inner (a) + 2; };
    return [owner = ::make<Owner> (n), method = ::make<Method> (n)] (long a) {
      return (owner.object->*method) (a);
    };
  }
  static uint64_t
  call (const std::function<long (long)> &v)
  {
    return v (9);
  }
};
#endif

#ifdef WITH_MEMORY
template <> struct Value<std::shared_ptr<Base>>
{
  static std::shared_ptr<Base>
  make (unsigned n)
  {
    return { any_object (n), +[] (Base *object) { delete object; } };
  }
  static uint64_t
  call (const std::shared_ptr<Base> &v)
  {
    return v->run (10);
  }
};
#endif

#ifdef WITH_MAP
template <typename T> struct Value<std::map<int, T>>
{
  static std::map<int, T>
  make (unsigned n)
  {
    return { { 2, ::make<T> (n) }, { 1, ::make<T> (n + 1) } };
  }
  static uint64_t
  call (const std::map<int, T> &v)
  {
    return ::call (v.at (1)) * 43 + ::call (v.at (2));
  }
};
#endif

#ifdef WITH_ARRAY
template <typename T> struct Value<std::array<T, 3>>
{
  static std::array<T, 3>
  make (unsigned n)
  {
    return { ::make<T> (n), ::make<T> (n + 1), ::make<T> (n + 2) };
  }
  static uint64_t
  call (const std::array<T, 3> &v)
  {
    return call_each (v);
  }
};
#endif

#ifdef WITH_OPTIONAL
template <typename T> struct Value<std::optional<T>>
{
  static std::optional<T>
  make (unsigned n)
  {
    return n % 4 ? std::optional<T> (::make<T> (n)) : std::nullopt;
  }
  static uint64_t
  call (const std::optional<T> &v)
  {
    return v ? ::call (*v) : 0;
  }
};
#endif

#ifdef WITH_VARIANT
template <typename A, typename B> struct Value<std::variant<A, B>>
{
  using T = std::variant<A, B>;
  static T
  make (unsigned n)
  {
    return n % 2 ? T (std::in_place_index<0>, ::make<A> (n))
		 : T (std::in_place_index<1>, ::make<B> (n));
  }
  static uint64_t
  call (const T &v)
  {
    return std::visit ([] (const auto &each) { return ::call (each); }, v);
  }
};
#endif

#ifdef WITH_ANY
template <typename T> struct Erased
{
  std::any held;
};

template <typename T> struct Value<Erased<T>>
{
  static Erased<T>
  make (unsigned n)
  {
    return { ::make<T> (n) };
  }
  static uint64_t
  call (const Erased<T> &v)
  {
    return ::call (std::any_cast<const T &> (v.held));
  }
};
#endif

#ifdef WITH_VECTOR
template <typename T>
void
by_vector (T &to, const T &from, unsigned n)
{
  std::vector<T> values;
  for (unsigned i = 0; i < 5; i++)
    values.push_back (i % 2 ? from : make<T> (n + i));
  values.erase (values.begin ());
  to = values[n % 4];
}
#endif

inline void
report (uint64_t value)
{
  printf ("%lx\n", value);
}
template <typename T>
OPAQUE T
pass (T value)
{
  return value;
}
template <typename T>
OPAQUE void
raise (const T &value)
{
  throw value;
}

template <typename T>
void
by_placement (T &to, const T &from)
{
  alignas (T) unsigned char storage[sizeof (T)];
  T *placed = HIDE (new (storage) T (from));
  to = *placed;
  placed->~T ();
}

template <typename T>
void
by_threads (T &to, T &from)
{
  pthread_t threads[2];
  for (pthread_t &thread : threads)
    CHECK (!pthread_create (
	&thread, nullptr,
	[] (void *value) -> void * {
	  return new T (*static_cast<T *> (value));
	},
	&from));
  for (pthread_t thread : threads)
    {
      void *copy;
      CHECK (!pthread_join (thread, &copy));
      to = *static_cast<T *> (copy);
      delete static_cast<T *> (copy);
    }
}

template <typename T>
long
casts_to (unsigned n)
{
  Owner owner (any_object (n));
  const T *derived = dynamic_cast<const T *> (owner.object);
  return derived ? derived->twice (11) : -1;
}

template <typename T> void library_copy (T &to, const T &from);
template <typename T> T library_make (unsigned n);
template <typename T> uint64_t library_call (const T &value);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_LIBRARY                                           \
  long library_callback (long a)                                 \
  {                                                              \
    return a - 9;                                                \
  }                                                              \
  template <typename T> void library_copy (T &to, const T &from) \
  {                                                              \
    to = from;                                                   \
  }                                                              \
  template <typename T> T library_make (unsigned n)              \
  {                                                              \
    return make<T> (n);                                          \
  }                                                              \
  template <typename T> uint64_t library_call (const T &value)   \
  {                                                              \
    return call (value);                                         \
  }

#define INSTANTIATE_LIBRARY(T)                 \
  template void library_copy (T &, const T &); \
  template T library_make<T> (unsigned);       \
  template uint64_t library_call (const T &);
/* NOLINTEND(bugprone-macro-parentheses) */
