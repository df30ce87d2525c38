// A position-dependent program has no relocations for the callbacks that
// assembly, libc and libstdc++ keep in their data.
/* { dg-options "-static -fno-pie -fno-lto" } */
/* { dg-skip-with "=gold*--gc-sections" "gold cannot link libstdc++.a so" } */
#include "case.h"
#include <csignal>
#include <exception>

extern "C"
{
  __attribute__ ((used)) static int
  one ()
  {
    return 1;
  }
  __attribute__ ((used)) static int
  two ()
  {
    return 2;
  }
  extern int (*linker_set[]) ();
  extern const uint32_t short_table[];
}
__asm__ (".pushsection .data; .balign 8; linker_set: .quad one;"
	 ".section .rodata; .balign 8; short_table: .long 0, two, 1;"
	 ".popsection");

static std::terminate_handler previous;

int
main ()
{
  CHECK (linker_set[0]() == 1);
  CHECK (((int (*) ()) (uintptr_t)short_table[1]) () == 2);
  signal (SIGABRT, [] (int) { _exit (0); });
  close (STDERR_FILENO);
  previous = std::set_terminate ([] { previous (); });
  std::terminate ();
}
