/* Correct programs call these, though no compiler has seen their addresses. */
#include "case.h"

typedef int (*getter) (void);

__attribute__ ((used)) static int
one (void)
{
  return 1;
}
__attribute__ ((used)) static int
two (void)
{
  return 2;
}
__attribute__ ((used)) static int
three (void)
{
  return 3;
}
__attribute__ ((used)) static int
four (void)
{
  return 4;
}

static int
five (void)
{
  return 5;
}
__attribute__ ((used, retain, section ("getters"))) static void *entry = five;
extern getter __start_getters[];

/* Bytes among the code: mov $6, %eax; ret.  */
__attribute__ ((section (".text.bytes#"))) static const unsigned char six[]
    = { 0xb8, 6, 0, 0, 0, 0xc3 };

#define EMIT(section, lines)                                  \
  ({                                                          \
    void *start;                                              \
    __asm__ (".pushsection " section "; .balign 8; 1: " lines \
	     "; .popsection; lea 1b(%%rip), %0"               \
	     : "=r"(start));                                  \
    start;                                                    \
  })

static getter saved;

OPAQUE static int
call (getter get)
{
  saved = get;
  return (*HIDE (&saved)) ();
}

OPAQUE static int
call_first (getter *set)
{
  return (*set) ();
}

int
main (void)
{
  const int *table = EMIT (".rodata", ".long one - .");
  CHECK (call ((getter)((uintptr_t)table + *table)) == 1);
  table = EMIT (".rodata", ".long two - 1b, three - 1b");
  CHECK (call ((getter)((uintptr_t)table + table[1])) == 3);
  CHECK (call ((getter)((uintptr_t)table + table[0])) == 2);
  CHECK (call_first (EMIT (".data", ".quad four")) == 4);
  CHECK (call_first (EMIT (".data", ".quad getppid")) == getppid ());
  CHECK (call_first (__start_getters) == 5);
  CHECK (call ((getter)six) == 6);
  CHECK (call (EMIT ("assembly, \"ax\"", "mov $7, %%eax; ret")) == 7);
}
