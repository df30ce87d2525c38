/* Frames take 16 offsets, and all else works as before.  */
/* { dg-options "-fplugin-arg-ccfi-randomize=stack -fstack-clash-protection" } */
#include "spread.h"
#include <ccfi.h>
#include <setjmp.h>

OPAQUE static uintptr_t
leaf_frame (void)
{
  return (uintptr_t)__builtin_frame_address (0);
}

OPAQUE static uintptr_t
padded (void)
{
  volatile uintptr_t frame = leaf_frame ();
  return frame;
}

OPAQUE __attribute__ ((no_ccfi)) static uintptr_t
unpadded (void)
{
  volatile uintptr_t frame = leaf_frame ();
  return frame;
}

static jmp_buf home;

OPAQUE static double
busy (int a, int b, int c, int d, int e, int f, int g, double x, int depth)
{
  _Alignas (64) volatile char aligned[64];
  volatile char varying[depth + 1];
  varying[depth] = aligned[0] = 1;
  CHECK ((uintptr_t)HIDE (&aligned[0]) % 64 == 0);
  if (depth == 50)
    longjmp (home, a + g);
  return depth ? busy (a, b, c, d, e, f, g, x, depth - 1) + varying[depth]
	       : a + b + c + d + e + f + g + x;
}

int
main (void)
{
  CHECK (evenly_spread (padded, 16));
  uintptr_t first = unpadded ();
  for (int i = 0; i < 100; i++)
    CHECK (unpadded () == first);
  CHECK (busy (1, 2, 3, 4, 5, 6, 7, 0.5, 10) == 38.5);
  if (setjmp (home) != 8)
    return (int)busy (1, 2, 3, 4, 5, 6, 7, 0.5, 60);
}
