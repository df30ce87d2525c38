/* What every test program shares.  */
#ifndef CASE_H
#define CASE_H
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __clang__
#define OPAQUE __attribute__ ((noinline))
#else
#define OPAQUE __attribute__ ((noipa))
#endif

#define CHECK(ok)                                                    \
  ((ok) ? (void)0                                                    \
	: (fprintf (stderr, "%s:%d: %s\n", __FILE__, __LINE__, #ok), \
	   _exit (1)))

/* Stand-ins for a memory bug: a read and a write that the compiler cannot see.
 */
#define PEEK(where)                                                        \
  ({                                                                       \
    uintptr_t v_;                                                          \
    __asm__ volatile ("movq (%1), %0" : "=r"(v_) : "r"(where) : "memory"); \
    v_;                                                                    \
  })
#define POKE(where, what)                                \
  __asm__ volatile ("movq %1, (%0)"                      \
		    :                                    \
		    : "r"(where), "r"((uintptr_t)(what)) \
		    : "memory")

/* Keeps the optimiser from knowing a value.  */
#define HIDE(value)                      \
  ({                                     \
    __typeof__ (&*(value)) h_ = (value); \
    __asm__ volatile ("" : "+r"(h_));    \
    h_;                                  \
  })

/* Exit status 42 tells the runner that control went where it should not.  */
#define DIVERTED() \
  __asm__ volatile ("syscall" : : "a"(231), "D"(42) : "rcx", "r11", "memory")

/* Code that is no function, and whose address the program never takes.  Its
   system call is in bytes: a function whose asm says "call" is no leaf.  */
#define STRAY_CODE()                                            \
  ({                                                            \
    uintptr_t a_;                                               \
    __asm__ volatile ("jmp 2f\n.balign 2\n1: mov $231, %%eax; " \
		      "mov $42, %%edi; .byte 15, 5\n"           \
		      "2: lea 1b(%%rip), %0"                    \
		      : "=r"(a_));                              \
    a_;                                                         \
  })

/* This does not ask for a frame pointer, which would change the tag.  */
#define RETURN_SLOT() ((char *)__builtin_dwarf_cfa () - 8)
#endif
