/* One cell of the corruption matrix:

     cell PLACE WAY TARGET

   The header that POINTER names supplies the pointer, by way of slot.h or of
   stack.h.  The status is 42 if control was diverted, and 0 if all went on as
   it should.  */
#include "case.h"
#include "tag-table.h"
#include <cstddef>
#include <new>

static const char *place, *way, *target;

static bool
is (const char *choice, const char *name)
{
  return strcmp (choice, name) == 0;
}

/* A copy that neither the compiler nor a hook in memcpy can see.  */
static inline __attribute__ ((always_inline)) void
smash (void *to, const void *from, size_t size)
{
  __asm__ volatile ("rep movsb" : "+D"(to), "+S"(from), "+c"(size)::"memory");
}

/* Where the attacker prepares bytes.  */
alignas (16) static char payload[1024];

/* An odd address in a method pointer would mean a virtual one.  */
#define EVEN __attribute__ ((aligned (2)))

extern "C" OPAQUE EVEN void
same_type (int)
{
  DIVERTED ();
}

extern "C" OPAQUE EVEN double
other_type (char *, double)
{
  DIVERTED ();
  return 0;
}

extern "C" OPAQUE EVEN __attribute__ ((used, visibility ("hidden"))) void
unaddressed (int)
{
  DIVERTED ();
}

/* A function of libc that nothing takes the address of: _exit.  The attacker
   reads it from the GOT, where the program has it for direct calls.  */
static uintptr_t
libc_function ()
{
  const uint8_t *entry;
  __asm__ ("jmp 2f\n1: call _exit@PLT\n2: lea 2b(%%rip), %0" : "=r"(entry));
  entry += *(const int32_t *)(entry - 4);
  while (entry[0] != 0xff || entry[1] != 0x25)
    entry++;
  return PEEK (entry + 6 + *(const int32_t *)(entry + 2));
}

/* Return the code that the target names.  Called with 42, each exits with it.
 */
static uintptr_t
code_target ()
{
  if (is (target, "same-type"))
    return (uintptr_t)HIDE (same_type);
  if (is (target, "other-type"))
    return (uintptr_t)HIDE (other_type);
  if (is (target, "libc"))
    return libc_function ();
  if (is (target, "stray-code"))
    return STRAY_CODE ();
  uintptr_t address;
  __asm__ ("lea unaddressed(%%rip), %0" : "=r"(address));
  return address;
}

enum
{
  ROOM = 1 << 16
};

alignas (64) static char in_data[ROOM] = { 1 };
alignas (64) static char in_bss[ROOM];
alignas (64) static __thread char in_tls[ROOM];

#ifndef POINTER
#define POINTER "function.h"
#endif
#include POINTER

int
main (int argc, char **argv)
{
  CHECK (argc == 4);
  place = argv[1], way = argv[2], target = argv[3];
  alignas (64) char in_stack[ROOM];
  run_cell (is (place, "stack")	 ? in_stack
	    : is (place, "data") ? in_data
	    : is (place, "bss")	 ? in_bss
	    : is (place, "tls")	 ? in_tls
				 : (char *)malloc (ROOM));
  _exit (0);
}
