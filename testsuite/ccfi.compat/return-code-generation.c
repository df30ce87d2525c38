/* Options that change prologues, epilogues and the syntax of assembly.  */
/* { dg-options "-masm=intel -fcf-protection -fstack-clash-protection -fstack-protector-all -fzero-call-used-regs=all -mno-red-zone -fno-omit-frame-pointer -fpatchable-function-entry=4 -mcall-ms2sysv-xlogues" } */
#include <stdlib.h>
static int
twice (int n)
{
  return 2 * n;
}
int (*hook) (int) = twice;
__attribute__ ((noinline)) static int
large (int n)
{
  volatile char room[100000];
  room[n] = 2;
  return hook (room[n]);
}
__attribute__ ((noinline, ms_abi)) static int
windows (int n)
{
  return large (n) + 1;
}
int
main (int argc, char **argv)
{
  (void)argv;
  return windows (argc) != 5;
}
