/* Bugs for GCC's warnings and -fanalyzer to find, one to a function.  */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct job
{
  long key;
  void (*run) (void);
};
void work (void);
void take (void *);
static jmp_buf resume;
int
used_after_realloc (char *p)
{
  char *q = realloc (p, 100);
  return q ? p[0] + q[0] : 0;
}
void *
not_from_the_heap (void)
{
  static char buffer[8];
  return realloc (buffer, 40);
}
void *
from_another_allocator (void)
{
  return realloc (fopen ("a", "r"), 3);
}
void
freed_twice (void)
{
  char *p = malloc (8);
  take (p);
  free (p);
  free (p);
}
void
overflows_the_new_size (char *p)
{
  char *q = realloc (p, 4);
  if (q)
    q[4] = 0;
  take (q);
}
void
stored_after_free (struct job *job)
{
  free (job);
  job->run = work;
}
void
leaked_with_a_callback (void)
{
  struct job *volatile job = malloc (sizeof *job);
  if (job)
    job->run = work;
}
void
leaked_after_a_copy (const void *from, size_t size)
{
  void *volatile to = malloc (size);
  if (to)
    memcpy (to, from, size);
}
void
freed_twice_by_pointer (void)
{
  void (*release) (void *) = free;
  char *p = malloc (4);
  take (p);
  release (p);
  release (p);
}
static void
jump (void)
{
  void *volatile p = malloc (4);
  longjmp (resume, p != 0);
}
void
leaked_by_a_jump (void)
{
  if (!setjmp (resume))
    jump ();
}
