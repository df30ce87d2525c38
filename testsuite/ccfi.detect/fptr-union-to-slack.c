/* The last page of the code goes on at addresses that no program header
   covers.  Some linkers leave the next segment there; this test plants code.
 */
/* { dg-violation "function pointer to no valid target" } */
#include "ops.h"
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
union
{
  long number;
  int (*run) (int);
} value = { .run = wanted };

extern char __ehdr_start[];

int
main (void)
{
  /* mov $231, %eax; mov $42, %edi; syscall */
  static const char code[] = "\xb8\xe7\0\0\0\xbf\x2a\0\0\0\x0f\x05";
  const Elf64_Phdr *text = (const Elf64_Phdr *)getauxval (AT_PHDR);
  while (text->p_type != PT_LOAD || !(text->p_flags & PF_X))
    text++;
  char *slack = __ehdr_start + text->p_vaddr + text->p_memsz;
  char *page = (char *)((uintptr_t)slack & -4096);
  CHECK (slack > page && slack + sizeof code <= page + 4096);
  CHECK (!mprotect (page, 4096, PROT_READ | PROT_WRITE | PROT_EXEC));
  memcpy (slack, code, sizeof code);
  POKE (&value, slack);
  return value.run (0);
}
