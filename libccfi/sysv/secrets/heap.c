/* The heap of secret blocks.  Each power of 2 has a part of it, so an address
   tells its block.  All that the allocator trusts is under the key, and it
   takes no lock, so handlers and forked children may use it.
   SPDX-License-Identifier: MIT  */

#include "libccfi/sysv/secrets/heap.h"

#include "libccfi/slots/copies.h"
#include "libccfi/support/output.h"
#include "libccfi/support/system.h"
#include "libccfi/support/valgrind.h"
#include "libccfi/sysv/secrets/gates.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum
{
  GROWTH = 1 << 16,
  IN_USE = 1
};

/* The end of each block.  */
struct trailer
{
  size_t size;
  void *original; /* The ordinary block that it stands for, or null.  */
  uintptr_t allocator;
  uintptr_t next; /* In the list of free ones, or IN_USE.  */
};

union free_list
{
  unsigned __int128 whole;
  struct
  {
    uintptr_t first;
    uint64_t changes;
  };
};

enum question
{
  ORIGINAL,
  ALLOCATOR
};

/* Return a block of SIZE bytes for ORIGINAL, or null.  It has the contents of
   SOURCE, which is null, a secret block or ORIGINAL.  */
CCFI_RUNTIME_GATE (void *, ccfi_take_block,
		   (size_t size, void *original, void *source,
		    uintptr_t allocator));

/* Return what BLOCK stood for.  */
CCFI_RUNTIME_GATE (void *, ccfi_release_block, (void *block));

CCFI_RUNTIME_GATE (uintptr_t, ccfi_ask_block,
		   (uintptr_t address, enum question question));

static size_t
class_of (uintptr_t address)
{
  return (address - ccfi_secrets.heap)
	 >> __builtin_ctzl (ccfi_secrets.class_span);
}

static size_t
block_size (size_t class)
{
  return (size_t)CCFI_SMALLEST_BLOCK << class;
}

static size_t
offset_in_class (uintptr_t address)
{
  return (address - ccfi_secrets.heap) & (ccfi_secrets.class_span - 1);
}

/* Return the trailer of the block around ADDRESS, or null if there has never
   been one.  */
static struct trailer *
trailer_around (uintptr_t address)
{
  if (!ccfi_in_secret_heap_p (address))
    return NULL;
  size_t class = class_of (address);
  size_t offset = offset_in_class (address);
  size_t end = (offset | (block_size (class) - 1)) + 1;
  return end <= ccfi_secrets.control->classes[class].usable
	     ? (struct trailer *)(address - offset + end) - 1
	     : NULL;
}

static _Noreturn void
refuse_block (void)
{
  ccfi_fatal ("a pointer that is freed as a secret block is none, or has "
	      "been freed already");
}

static struct trailer *
trailer_of (const void *block)
{
  uintptr_t start = (uintptr_t)block;
  struct trailer *trailer = trailer_around (start);
  if (!trailer || trailer->next != IN_USE
      || offset_in_class (start) % block_size (class_of (start)))
    refuse_block ();
  return trailer;
}

static bool
replace_list (struct ccfi_size_class *class, union free_list *old,
	      uintptr_t first)
{
  union free_list fresh = { .first = first, .changes = old->changes + 1 };
  unsigned __int128 expected = old->whole;
  old->whole
      = __sync_val_compare_and_swap (&class->free_list, expected, fresh.whole);
  return old->whole == expected;
}

/* Its halves may be from two moments, and then it cannot be replaced.  */
static union free_list
glance_at_list (struct ccfi_size_class *class)
{
  const volatile union free_list *list = (void *)&class->free_list;
  uint64_t changes = list->changes;
  return (union free_list){ .first = list->first, .changes = changes };
}

static uintptr_t
reuse (struct ccfi_size_class *class)
{
  union free_list list = glance_at_list (class);
  while (list.first
	 && !replace_list (class, &list, trailer_around (list.first)->next))
    ;
  return list.first;
}

static uintptr_t
extend (size_t index)
{
  struct ccfi_size_class *class = &ccfi_secrets.control->classes[index];
  const size_t size = block_size (index);
  uintptr_t start = ccfi_secrets.heap + index * ccfi_secrets.class_span;
  size_t used = __atomic_fetch_add (&class->used, size, __ATOMIC_RELAXED);
  size_t wanted = (used + size + GROWTH - 1) & -(size_t)GROWTH;
  /* The end stays a guard.  */
  if (wanted >= ccfi_secrets.class_span)
    return 0;
  size_t usable = __atomic_load_n (&class->usable, __ATOMIC_RELAXED);
  if (usable < wanted
      && ccfi_syscall (SYS_mprotect, (long)(start + usable),
		       (long)(wanted - usable), PROT_READ | PROT_WRITE))
    return 0;
  while (usable < wanted
	 && !__atomic_compare_exchange_n (&class->usable, &usable, wanted,
					  false, __ATOMIC_RELAXED,
					  __ATOMIC_RELAXED))
    ;
  return start + used;
}

/* A block is as well aligned as the one that it stands for, up to 1 MiB.  */
static size_t
class_for (size_t size, const void *original)
{
  size_t alignment = (size_t)1
		     << __builtin_ctzl ((uintptr_t)original | 1 << 20);
  size_t class = 0;
  while (block_size (class) - sizeof (struct trailer) < size
	 || (original && block_size (class) < alignment))
    class ++;
  return class;
}

static void
fill (void *block, size_t size, void *source)
{
  bool secret = ccfi_in_secret_heap_p ((uintptr_t)source);
  if (secret && trailer_of (source)->size < size)
    size = trailer_of (source)->size;
  ccfi_copy_slowly (0, block, source, size);
  memcpy (block, source, size);
  if (!secret)
    explicit_bzero (source, size);
}

void *
ccfi_take_block_inside (size_t size, void *original, void *source,
			uintptr_t allocator)
{
  if (size > ccfi_secrets.class_span / 2 - sizeof (struct trailer))
    return NULL;
  size_t class = class_for (size, original);
  uintptr_t block = reuse (&ccfi_secrets.control->classes[class]);
  if (block)
    memset ((void *)block, 0, size);
  else
    block = extend (class);
  if (!block)
    return NULL;
  *trailer_around (block)
      = (struct trailer){ size, original, allocator, IN_USE };
  ccfi_ask_valgrind (CCFI_TRACE_BLOCK, (void *)block, size);
  if (source)
    fill ((void *)block, size, source);
  return (void *)block;
}

void *
ccfi_release_block_inside (void *block)
{
  struct trailer *trailer = trailer_of (block);
  if (__atomic_exchange_n (&trailer->next, 0, __ATOMIC_RELAXED) != IN_USE)
    refuse_block ();
  void *original = trailer->original;
  explicit_bzero (block, trailer->size);
  __ccfi_zeroed (block, trailer->size);
  ccfi_ask_valgrind (CCFI_TRACE_FREED_BLOCK, block, trailer->size);

  struct ccfi_size_class *class = &ccfi_secrets.control
				       ->classes[class_of ((uintptr_t)block)];
  union free_list list = glance_at_list (class);
  do
    trailer->next = list.first;
  while (!replace_list (class, &list, (uintptr_t)block));
  return original;
}

uintptr_t
ccfi_ask_block_inside (uintptr_t address, enum question question)
{
  if (question == ORIGINAL)
    return (uintptr_t)trailer_of ((void *)address)->original;
  struct trailer *trailer = trailer_around (address);
  return trailer ? trailer->allocator : 0;
}

uintptr_t
ccfi_allocator_of (uintptr_t address)
{
  return ccfi_ask_block (address, ALLOCATOR);
}

CCFI_EXPORT void *
__ccfi_secret_alloc (size_t size)
{
  ccfi_secrets_start ();
  void *block = ccfi_take_block (size, NULL, NULL, CCFI_CALLER ());
  if (!block)
    errno = ENOMEM;
  return block;
}

CCFI_EXPORT void
__ccfi_secret_free (void *block)
{
  if (block)
    ccfi_release_block (block);
}

/* The allocator has succeeded, and its caller may not be told otherwise.  */
static void *
stand_for (void *original, size_t size, void *source, uintptr_t allocator)
{
  void *block = ccfi_take_block (size, original, source, allocator);
  if (!block)
    ccfi_fatal ("out of memory for the blocks that a list makes secret");
  return block;
}

void *
__ccfi_make_secret (void *block, size_t size)
{
  if (!block || !CCFI_GATES_P () || ccfi_in_secret_heap_p ((uintptr_t)block))
    return block;
  return stand_for (block, size, block, CCFI_CALLER ());
}

void *
__ccfi_ordinary_block (void *block)
{
  return ccfi_in_secret_heap_p ((uintptr_t)block)
	     ? (void *)ccfi_ask_block ((uintptr_t)block, ORIGINAL)
	     : block;
}

void *
__ccfi_give_up_secret (void *block)
{
  return ccfi_in_secret_heap_p ((uintptr_t)block) ? ccfi_release_block (block)
						  : block;
}

void *
__ccfi_resize_secret (void *block, size_t count, size_t size, void *result)
{
  if (!ccfi_in_secret_heap_p ((uintptr_t)block) || (!result && count && size))
    return result;
  if (result)
    result = stand_for (result, count * size, block,
			ccfi_allocator_of ((uintptr_t)block));
  ccfi_release_block (block);
  return result;
}
