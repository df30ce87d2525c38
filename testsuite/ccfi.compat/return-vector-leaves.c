/* Leaves that end in vzeroupper, one with no register to spare, and a frame
   too large for a 32-bit offset.  */
/* { dg-options "-mavx" } */
/* { dg-require-cpu avx } */
#include "case.h"
#include "vectors.h"
#include <pthread.h>
typedef float eight __attribute__ ((vector_size (32)));
OPAQUE static void
add (eight *all, int n)
{
  for (int i = 1; i < n; i++)
    all[0] += all[i];
}
OPAQUE static void
add_crowded (eight *all, int n)
{
  if (n < 2)
    return;
  __asm__ volatile (""
		    :
		    :
		    : "rax", "rcx", "rdx", "r8", "r9", "r10", "r11",
		      SPARE_VECTORS);
  for (int i = 1; i < n; i++)
    all[0] += all[i];
}
static void *
vast (void *arg)
{
  volatile char room[(size_t)1 << 31];
  room[1] = (char)!getpid ();
  return (char *)arg + room[1] + !__builtin_frame_address (0);
}
int
main (void)
{
  eight all[3] = { { 1 }, { 2 }, { 3 } };
  add (all, 3);
  add_crowded (all, 1);
  add_crowded (all, 3);
  CHECK (all[0][0] == 11);
  pthread_t t;
  pthread_attr_t attributes;
  void *result;
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, ((size_t)1 << 31) + (1 << 20));
  CHECK (!pthread_create (&t, &attributes, vast, all)
	 && !pthread_join (t, &result) && result == all);
}
