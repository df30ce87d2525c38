/* The fixed part of the programs that random_c.py writes.  */
#include "../../include/case.h"
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
static uint64_t state;
static void *(*volatile mover) (void *, const void *, size_t) = memmove;

static inline unsigned
next (unsigned *n)
{
  *n = *n * 1103515245 + 12345;
  return *n >> 16;
}

static inline void
mix (uint64_t *hash, uint64_t value)
{
  *hash = *hash * 1000003 + value;
}

OPAQUE static void
move_bytes (void *to, const void *from, size_t size)
{
  memmove (to, from, size);
}

#define REPORT(value) (mix (&state, value), printf ("%lx\n", state))

#define DECLARE_LIBRARY(T)                \
  void library_fill_##T (T *, unsigned);  \
  T library_make_##T (unsigned);          \
  uint64_t library_call_##T (const T *);  \
  void library_copy_##T (T *, const T *); \
  T library_pass_##T (T);                 \
  T *library_keep_##T (const T *);

#define DEFINE_LIBRARY(T)                      \
  void library_copy_##T (T *to, const T *from) \
  {                                            \
    *to = *from;                               \
  }                                            \
  T library_pass_##T (T value)                 \
  {                                            \
    return value;                              \
  }                                            \
  T *library_keep_##T (const T *from)          \
  {                                            \
    static T kept;                             \
    return memcpy (&kept, from, sizeof kept);  \
  }

#define DEFINE_HELPERS(T, linkage)                                       \
  linkage T pass_##T (int n, T value)                                    \
  {                                                                      \
    return n < 0 ? make_##T (0) : value;                                 \
  }                                                                      \
  static inline T second_of_##T (int count, ...)                         \
  {                                                                      \
    va_list arguments;                                                   \
    va_start (arguments, count);                                         \
    T value = va_arg (arguments, T);                                     \
    value = va_arg (arguments, T);                                       \
    va_end (arguments);                                                  \
    return value;                                                        \
  }                                                                      \
  static inline int compare_##T (const void *a, const void *b)           \
  {                                                                      \
    uint64_t x = call_##T (a), y = call_##T (b);                         \
    return (x > y) - (x < y);                                            \
  }                                                                      \
  static inline void *copy_in_thread_##T (void *from)                    \
  {                                                                      \
    static __thread T own;                                               \
    own = *(T *)from;                                                    \
    T *result = malloc (sizeof own);                                     \
    *result = *HIDE (&own);                                              \
    return result;                                                       \
  }                                                                      \
  OPAQUE static inline void jump_with_##T (jmp_buf back, T *to, T value) \
  {                                                                      \
    *to = value;                                                         \
    longjmp (back, 1);                                                   \
  }

#define BY_BYTE_BUFFER(T, to, from)           \
  {                                           \
    struct                                    \
    {                                         \
      char bytes[sizeof (T) + 3];             \
    } in, out;                                \
    memcpy (in.bytes + 3, &from, sizeof (T)); \
    out = *HIDE (&in);                        \
    memcpy (&to, out.bytes + 3, sizeof (T));  \
  }

#define BY_UNION(T, to, from) \
  {                           \
    union                     \
    {                         \
      long number;            \
      T value;                \
    } in = { 1 }, out;        \
    in.value = from;          \
    out = *HIDE (&in);        \
    to = out.value;           \
  }

#define BY_LOOP(T, to, from, count) \
  {                                 \
    T first[count], second[count];  \
    for (int i = 0; i < count; i++) \
      first[i] = from;              \
    for (int i = 0; i < count; i++) \
      second[i] = first[i];         \
    to = second[state % (count)];   \
  }

#define BY_GROWING_ARRAY(T, to, from, n)                       \
  {                                                            \
    T *array = NULL;                                           \
    void *obstacles[8];                                        \
    for (int i = 0; i < 8; i++)                                \
      {                                                        \
	array = realloc (array, (i + 1) * sizeof (T));         \
	obstacles[i] = HIDE ((char *)malloc (1));              \
	memmove (array + 1, array, i * sizeof (T));            \
	array[0] = i % 2 ? from : make_##T (n + i);            \
      }                                                        \
    to = array[state % 8];                                     \
    for (int i = 0; i < 8; i++)                                \
      mix (&state, call_##T (&array[i])), free (obstacles[i]); \
    free (array);                                              \
  }

#define BY_SORTING(T, to, from, n)             \
  {                                            \
    T array[6] = { from };                     \
    for (int i = 1; i < 6; i++)                \
      fill_##T (&array[i], n + i);             \
    qsort (array, 6, sizeof (T), compare_##T); \
    to = array[state % 6];                     \
  }

#define BY_FLEXIBLE_ARRAY(T, to, from)             \
  {                                                \
    struct                                         \
    {                                              \
      short count;                                 \
      T items[];                                   \
    } *in, *out;                                   \
    size_t size = sizeof *in + 2 * sizeof (T);     \
    in = calloc (1, size);                         \
    in->items[1] = from;                           \
    out = memcpy (malloc (size), HIDE (in), size); \
    free (in);                                     \
    to = HIDE (out)->items[1];                     \
    free (out);                                    \
  }

#define BY_THREADS(T, to, from)                                      \
  {                                                                  \
    pthread_t threads[2];                                            \
    void *results[2];                                                \
    for (int i = 0; i < 2; i++)                                      \
      CHECK (!pthread_create (&threads[i], NULL, copy_in_thread_##T, \
			      (void *)&from));                       \
    for (int i = 0; i < 2; i++)                                      \
      CHECK (!pthread_join (threads[i], &results[i]));               \
    to = *(T *)results[state % 2];                                   \
    free (results[0]), free (results[1]);                            \
  }

/* The target may be a local, which longjmp need not keep.  */
#define BY_LONGJMP(T, to, from)             \
  {                                         \
    static jmp_buf back;                    \
    static T carried;                       \
    if (!setjmp (back))                     \
      jump_with_##T (back, &carried, from); \
    to = carried;                           \
  }
/* NOLINTEND(bugprone-macro-parentheses) */
