/* A module for late.c.  With OTHER its size is the same, but not its layout.
 */
#include "case.h"

#define ADD_ONE \
  ".cfi_startproc; function: lea 1(%rdi), %eax; ret; .cfi_endproc;"
#define DIVERT                                                      \
  ".cfi_startproc; nop; nop; nop; nop; stray_code: mov $231, %eax;" \
  "mov $42, %edi; syscall; .cfi_endproc;"

#ifdef OTHER
__asm__ (".text;" DIVERT ADD_ONE
	 ".cfi_startproc; .skip 8, 0x90; .cfi_endproc");
#else
__asm__ (".text; .cfi_startproc; .skip 8, 0x90; .cfi_endproc;" ADD_ONE DIVERT);
#endif

extern const char function[] __attribute__ ((visibility ("hidden")));
extern const char stray_code[] __attribute__ ((visibility ("hidden")));
const char *const exports[] = { function, stray_code };
