/* A jmp_buf with no tag may lead to just after a stock call of setjmp, and not
   after that module's other calls.  */
/* { dg-violation "corrupt return address.* in a jmp_buf" } */
#include "case.h"
#include <setjmp.h>
extern void *stock_resume_point (void);
static jmp_buf buffer;
static uintptr_t frame[64];
static uintptr_t
mangled (uintptr_t v)
{
  uintptr_t guard;
  __asm__ ("mov %%fs:0x30, %0" : "=r"(guard));
  v ^= guard;
  return v << 17 | v >> 47;
}
int
main (void)
{
  if (setjmp (buffer))
    return 0;
  for (int i = 0; i < 64; i++)
    frame[i] = STRAY_CODE ();
  POKE (&buffer->__jmpbuf[1], mangled ((uintptr_t)(frame + 32)));
  POKE (&buffer->__jmpbuf[6], mangled ((uintptr_t)(frame + 32)));
  POKE (&buffer->__jmpbuf[7], mangled ((uintptr_t)stock_resume_point ()));
  longjmp (buffer, 1);
}
