/* The contract between the plugin and libccfi.  Packages upgrade one at a
   time, so everything here is frozen for libccfi.so.2.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_ABI_H
#define CCFI_ABI_H

/* Return addresses under abi=sysv.  These routines change r11, xmm13 and
   xmm14, and run where rsp points at the return slot.

   sign:    return address in xmm15, whose high half is 0; tag out in xmm14.
	    It keeps the flags.
   late:    the same from inside the frame.  xmm11 has the return address and
	    above it rbp; r10 points at the slot.
   check:   tag in r9; reports unless it matches the slot, rbp and rsp.  It
	    also changes r10.
   careful: the same for where those are in use, with the tag in xmm15.
   return:  is jumped to; checks, and returns in the function's place.  For a
	    report, r8 points into that.
   failed:  reports the return slot; keeps every register.  */
#define CCFI_SYSV_SIGN_RETURN __ccfi_sysv_sign_return
#define CCFI_SYSV_LATE_SIGN_RETURN __ccfi_sysv_late_sign_return
#define CCFI_SYSV_CHECK_RETURN __ccfi_sysv_check_return
#define CCFI_SYSV_CAREFUL_CHECK_RETURN __ccfi_sysv_careful_check_return
#define CCFI_SYSV_RETURN __ccfi_sysv_return
#define CCFI_RETURN_FAILED __ccfi_return_failed

/* The "plain" tag of a function that leaves rbp alone does not cover that.
   Signing gives it in r11, and changes r10, xmm15 and the flags too.

   sign:    return address in xmm15; r10 points at the slot.
   late:    the same with xmm11.
   first:   for the function's start, where it reads the slot itself.

   The other two are as above.  */
#define CCFI_SYSV_SIGN_PLAIN __ccfi_sysv_sign_plain
#define CCFI_SYSV_LATE_SIGN_PLAIN __ccfi_sysv_late_sign_plain
#define CCFI_SYSV_FIRST_SIGN_PLAIN __ccfi_sysv_first_sign_plain
#define CCFI_SYSV_CHECK_PLAIN __ccfi_sysv_check_plain
#define CCFI_SYSV_RETURN_PLAIN __ccfi_sysv_return_plain

/* Plain tags that a function may take in place of signing.  For the address A
   in the slot S, the entry is at the offset S + 8 * A, modulo the span.  Its
   two words are the tag, and that ^ (A + (S << 32)), so one that is torn or
   partly overwritten fits nothing.  With a smaller span, two pairs that have
   different tags could fit one entry.  */
#define CCFI_SYSV_TAG_CACHE __ccfi_sysv_tag_cache
#define CCFI_TAG_CACHE_SPAN 0x8000

/* The loose check of a call's target in r11, which is replaced by a stub if it
   fails.  These keep all other registers but the flags, at the width given for
   the vectors that carry arguments.  Their call is followed by a no-op: these
   three bytes, and the call's type hash.  */
#define CCFI_RECHECK_TYPE_OPCODE "0x0f, 0x1f, 0x80"
#define CCFI_RECHECK_TYPE_OFFSET 3
#define CCFI_RECHECK_XMM __ccfi_recheck_xmm
#define CCFI_RECHECK_YMM __ccfi_recheck_ymm
#define CCFI_RECHECK_ZMM __ccfi_recheck_zmm

/* For a switch whose index, in r11, is beyond its table; and for a computed
   goto whose target there is not marked.  These keep all registers but the
   flags.  A label's mark is the no-op above, with one of so many numbers.  */
#define CCFI_INDEX_FAILED __ccfi_index_failed
#define CCFI_GOTO_MISSED __ccfi_goto_missed
#define CCFI_GOTO_LABEL 0x60000000
#define CCFI_GOTO_LABELS 0x1fffffff

/* A gate's first instructions jump here, with its body in r11.  The low bytes
   of r10 say how many bytes of the result are in rax, rdx, xmm0 and xmm1, and
   how many x87 registers.  Above those is the size of the stack arguments.  */
#define CCFI_GATE __ccfi_gate
#define CCFI_GATE_X87_BYTE 4
#define CCFI_GATE_ARGUMENTS_SHIFT 40

/* The fast level.  A frame keeps its return address ^ this read-only word,
   which is aligned to 16 bytes.  */
#define CCFI_RETURN_MASK __ccfi_return_mask

/* A function whose address is taken may come after a no-op: the three bytes
   of CCFI_RECHECK_TYPE_OPCODE, and this label plus its type hash.  */
#define CCFI_LABEL 0x5cce0000

/* The read-only table of classes.  If the vtable pointer V is valid for a
   class with the type hash H, which shares its place with D of its bases, then
   the word at the offset V + 8 * D, modulo the span, may be V ^ H << 47.  */
#define CCFI_CLASS_TABLE __ccfi_class_table
#define CCFI_CLASS_TABLE_SPAN 0x80000

/* Each object that needs tags has a byte in this section.  The others in its
   module sign only if the linker has given it a start.  A symbol of our own
   could be made local by objcopy.  */
#define CCFI_SIGNING_SECTION "ccfi_signing"

/* Where a light routine takes its arguments; the loader's lazy binding keeps
   all of these.  One whose first is a function pointer leaves out rdi.  It
   keeps the second list, and the low 128 bits of xmm11, or under abi=pinned of
   xmm3.  */
#define CCFI_LIGHT_ARGUMENTS rdi, rax, r8, r9, rcx
#define CCFI_LIGHT_KEPT rdi, rsi, rdx, rcx

/* Code that is built with "stats" calls the first before each return MAC.  It
   keeps every register.  Before a light routine with a quick MAC, such code
   calls one of __ccfi_count_callable, _load, _load_method, _redirect_callable,
   _seal and _store, which read the arguments and change only the flags.  */
#define CCFI_COUNT_RETURN __ccfi_count_return

/* Each module's first constructor jumps here with its own three arguments
   and, as a fourth, a block of the module's records.  Its first instructions
   are "endbr64; lea BLOCK(%rip), %rcx", by which libccfi finds the records of
   a module that has not started yet.  */
#define CCFI_SYSV_MODULE_START __ccfi_sysv_start_module
#define CCFI_PINNED_MODULE_START __ccfi_pinned_start_module

/* A shared object's last destructor does the same, but adds this to BLOCK.  */
#define CCFI_MODULE_ENDS 1

/* Under abi=pinned: encrypt xmm4, as the text of an extended asm.  */
#define CCFI_PINNED_ROUNDS                                 \
  "pxor\t%%xmm5, %%xmm4\n\taesenc\t%%xmm6, %%xmm4\n\t"     \
  "aesenc\t%%xmm7, %%xmm4\n\taesenc\t%%xmm8, %%xmm4\n\t"   \
  "aesenc\t%%xmm9, %%xmm4\n\taesenc\t%%xmm10, %%xmm4\n\t"  \
  "aesenc\t%%xmm11, %%xmm4\n\taesenc\t%%xmm12, %%xmm4\n\t" \
  "aesenc\t%%xmm13, %%xmm4\n\taesenc\t%%xmm14, %%xmm4\n\t" \
  "aesenclast\t%%xmm15, %%xmm4"

/* Around a call that may use the key registers.

   start: a constructor, which makes the page that keeps the key meanwhile.
   enter: clears the key; keeps all else.
   leave: restores it; keeps all but r11 and the flags.  */
#define CCFI_GUARD_START __ccfi_guard_start
#define CCFI_GUARD_ENTER __ccfi_guard_enter
#define CCFI_GUARD_LEAVE __ccfi_guard_leave

/* For ccfi-check and the pinned ld.so, each object has a note with one struct
   ccfi_unit.  */
#define CCFI_NOTE_OWNER "CCFI"
#define CCFI_NOTE_UNIT 0x43460001
#define CCFI_INTERFACE_VERSION 2
#define CCFI_SONAME "libccfi.so.2"

/* For ccfi-check alone, and never loaded: a string for each ignorelist, with
   its lines but no comments.  The first is Clang's name for its syntax.  */
#define CCFI_IGNORELIST_SECTION ".ccfi.ignorelist"

/* For libccfi, it describes itself in blocks of records.  A block is the magic
   word, its whole size in bytes, the records, and the size again.  So all the
   blocks in the section can be found from any one, in whatever order.  Symbols
   for the section's ends would keep ld from collecting what the records name.
 */
#define CCFI_RECORDS_SECTION ".ccfi.records"
#define CCFI_BLOCK_MAGIC 0xccf1b10c

/* The functions' names that records point at.  Only a report reads them, but
   among the program's strings they would be in memory as much as those.  */
#define CCFI_NAMES_SECTION ".ccfi.names"

/* A record's first word has its kind, its size in words, and a detail.  */
#define CCFI_RECORD_KIND_MASK 0xf
#define CCFI_RECORD_WORDS_SHIFT 4
#define CCFI_RECORD_VIA_GOT 0x100	/* Its target is a GOT entry.  */
#define CCFI_RECORD_FAST 0x200		/* It is a function of that level.  */
#define CCFI_RECORD_ARRAY 0x400		/* One with a local array.  */
#define CCFI_RECORD_INLINED_ARRAY 0x800 /* Or with a callee's.  */
#define CCFI_RECORD_DETAIL_SHIFT 12

/* A struct ccfi_code_record, with one of these for detail.

   user:     the object has gates or allocates secrets.  In place of a name it
	     has the GOT entry of _Unwind_Resume, which may be null.
   pages:    secret variables, between two guard pages that the size includes.
   variable: one of those.  */
#define CCFI_RECORD_SECRETS 0
#define CCFI_SECRETS_USER 0
#define CCFI_SECRETS_PAGES 1
#define CCFI_SECRETS_VARIABLE 2

/* These kinds are a struct ccfi_code_record.  First come a hardened function
   or its cold part, with its type hash for detail.  */
#define CCFI_RECORD_LOCAL_FUNCTION 1
#define CCFI_RECORD_PUBLIC_FUNCTION 2
#define CCFI_RECORD_CALLABLE_FUNCTION 3
#define CCFI_RECORD_EXEMPT_FUNCTION 4 /* It signs no pointers.  */
/* In place of a name, it has the GOT entry that it jumps through.  */
#define CCFI_RECORD_CONSTRUCTOR 5
/* The markers of boundary.S.  The detail numbers the pair.  */
#define CCFI_RECORD_OWN_CODE_BEGINS 6
#define CCFI_RECORD_OWN_CODE_ENDS 7
#define CCFI_MARKER_PAIRS 6

/* A struct ccfi_record: hardened code or data takes this function's address.
 */
#define CCFI_RECORD_ADDRESS_TAKEN 8

/* These are a struct ccfi_slots_record.  */
#define CCFI_RECORD_STATIC_SLOTS 9
#define CCFI_RECORD_THREAD_SLOTS 10 /* The target is an offset in TLS.  */

/* These are a struct ccfi_node_record; see graph.h.  The first has the edges'
   labels for detail, and their ends for contents.  The second has the node's
   kind, and a part of its name, which ends with a null.  */
#define CCFI_RECORD_EDGES 11
#define CCFI_RECORD_NODE_NAME 12

/* A struct ccfi_classes_record, for the table of classes.  */
#define CCFI_RECORD_CLASSES 13

/* A struct ccfi_record with no target: the object has CCFI_SIGNING_SECTION,
   or looks for it.  */
#define CCFI_RECORD_SIGNS 14
#define CCFI_RECORD_SIGNS_ON_DEMAND 15

/* The first word of a unit note.  */
#define CCFI_UNIT_SYSV 1
#define CCFI_UNIT_PINNED 2

#ifndef __ASSEMBLER__

#include "libccfi/include/format.h"

#include <stddef.h>
#include <stdint.h>

static inline uint32_t
ccfi_access (enum ccfi_domain domain, enum ccfi_slot_class slot_class,
	     uint32_t type_hash)
{
  return type_hash | (uint32_t)domain << CCFI_DOMAIN_SHIFT
	 | (uint32_t)slot_class << CCFI_CLASS_SHIFT;
}

static inline enum ccfi_domain
ccfi_domain_of (uint64_t access_or_tag)
{
  return (enum ccfi_domain) (access_or_tag >> CCFI_DOMAIN_SHIFT & 7);
}

static inline enum ccfi_slot_class
ccfi_class_of (uint32_t access)
{
  return (enum ccfi_slot_class) (access >> CCFI_CLASS_SHIFT & 7);
}

/* COUNT slots of one kind, STRIDE bytes apart.  A layout is an array of runs
   ended by one whose count is 0, and then the name of the type.  A run of the
   loose domain covers words that may hold a slot of any kind; moves and
   exports have no such runs.  */
struct __attribute__ ((packed)) ccfi_run
{
  uint32_t offset;
  uint32_t stride;
  uint32_t count;
  uint32_t access;
  /* In a layout, a slot's node; in a record, a thread-local's hash.  */
  uint32_t key;
};

enum ccfi_abi_kind
{
  CCFI_ABI_SYSV = CCFI_UNIT_SYSV,
  CCFI_ABI_PINNED = CCFI_UNIT_PINNED
};

enum ccfi_protection
{
  CCFI_PROTECT_RETURN = 1,
  CCFI_PROTECT_FPTR = 2,
  CCFI_PROTECT_VPTR = 4,
  CCFI_PROTECT_OPS = 8
};

/* How check_bytes and sign_bytes treat their range.  */
enum ccfi_range_flag
{
  CCFI_RANGE_REPEATS = 1, /* The object may be the first of an array.  */
  CCFI_RANGE_STRING = 2,  /* It ends after its first null.  */
  CCFI_RANGE_ALL = 4,	  /* It is the whole object, if it starts there.  */
  /* To check.  Parts of it may never have been set; or all is about to be.  */
  CCFI_RANGE_UNSET = 8,
  CCFI_RANGE_WRITTEN = 16,
  /* To sign.  It may hold anything until it is signed again.  */
  CCFI_RANGE_LENT = 32
};

struct ccfi_unit
{
  uint32_t abi;
  uint32_t protections;
  uint32_t version;
};

struct ccfi_record
{
  uint32_t word;
  int32_t target; /* Relative to this field.  */
};

struct ccfi_code_record
{
  struct ccfi_record head;
  int32_t name; /* For reports.  Relative to this field.  */
  uint32_t size;
};

struct ccfi_slots_record
{
  struct ccfi_record head;
  struct ccfi_run run;
};

/* The target is a vtable.  */
struct ccfi_classes_record
{
  struct ccfi_record head;
  uint32_t classes[];
};

/* Each of those has a type hash, and above it these.  */
enum ccfi_class_field
{
  CCFI_CLASS_DEPTH_SHIFT = 17,
  CCFI_CLASS_DEPTHS = 32,
  CCFI_CLASS_WORDS_SHIFT = 22 /* From the vtable's start to where V points. */
};

struct ccfi_node_record
{
  uint32_t word;
  uint32_t node;
  uint32_t contents[];
};

/* The routines that hardened code calls.  NAME tells a report which slot is
   meant, and the graph its node; for a vtable pointer it is the symbol of the
   static type's vtable, or empty.  The plugin reads this list through the
   macro.

   The third column is GCC's "fn spec", which tells the optimisers that a
   routine touches nothing but the slots it is given: a tag counts as a part
   of its slot.

   The frequent routines are "light": see CCFI_LIGHT_ARGUMENTS.  */
typedef void (*ccfi_code) (void);
typedef uintptr_t *ccfi_slot;
typedef struct
{
  uintptr_t function;
  intptr_t adjustment;
} *ccfi_method_slot;

/* clang-format off */
#define CCFI_ROUTINES(X)                                                      \
  /* Return VALUE if it is valid in SLOT, or else a valid one that another    \
     thread has put there since.  Failing that, return a stub that reports    \
     when called or, for a vtable pointer, stop the program.  */              \
  X (load_function, LIGHT_PURE, ".cRtRt. X ", ccfi_code,                      \
     (ccfi_slot slot, ccfi_code value, uint32_t access, const char *name))    \
  X (load_method, LIGHT_PURE, ".cRtRt. . X ", ccfi_code,                      \
     (ccfi_method_slot slot, ccfi_code value, intptr_t adjustment,            \
      uint32_t access, const char *name))                                     \
  X (load_vptr, LIGHT_PURE, ".cRtRt. X ", void *,                             \
     (ccfi_slot slot, ccfi_code value, uint32_t access, const char *name))    \
  /* As for a vtable pointer, unless ACCESS says that it is leaving.  */      \
  X (load_ops, LIGHT_PURE, ".cRtRt. X ", void *,                              \
     (ccfi_slot slot, ccfi_code value, uint32_t access, const char *name))    \
  /* Check the vtable pointer in SLOT for code that will read it again.  */   \
  X (require_vptr, WRITES, ".cRt. X ", void,                                  \
     (ccfi_slot slot, uint32_t access, const char *name))                     \
  /* Likewise for the handler of a struct sigaction, which may be null.  */   \
  X (require_handler, WRITES, ".cRt. X ", void,                               \
     (ccfi_slot slot, uint32_t access, const char *name))                     \
  /* The loose check: return VALUE if it may be called with that TYPE hash,   \
     else a stub.  */                                                         \
  X (callable, LIGHT_CONST, "", ccfi_code, (ccfi_code value, uint32_t type))  \
  /* The next two save no register, and so count as no call at all.           \
     Return the value that VALUE stands for if it is a stub, else VALUE.  */  \
  X (reveal, LIGHT_CONST, "", ccfi_code, (ccfi_code value))                   \
  /* Return a tag for the checked VALUE, which is about to wait at SITE.  */  \
  X (seal, LIGHT_CONST, "", uint64_t, (size_t site, ccfi_code value))         \
  /* Return VALUE if that was its TAG.  If not, stop the program.  */         \
  X (unseal, LIGHT_CONST, "", ccfi_code,                                      \
     (size_t site, ccfi_code value, uint64_t tag))                            \
  /* Sign VALUE for SLOT, unless it is a stub.  The caller stores what it     \
     stands for next.  */                                                     \
  X (store, LIGHT_WRITES, ".cOtRt. ", void,                                   \
     (ccfi_slot slot, ccfi_code value, uint32_t access))                      \
  X (store_method, WRITES, ".cOtRt. . ", void,                                \
     (ccfi_method_slot slot, ccfi_code value, intptr_t adjustment,            \
      uint32_t access))                                                       \
  /* VALUE is about to be copied from FROM to TO.  */                         \
  X (move, WRITES, ".cOtRtRt. X ", void,                                      \
     (ccfi_slot to, ccfi_slot from, ccfi_code value, uint32_t access,         \
      const char *name))                                                      \
  /* Likewise for the slots of a whole object.  */                            \
  X (move_object, WRITES, ".cO3R3. X ", void,                                 \
     (void *to, void *from, size_t size, const char *layout))                 \
  /* Likewise for bytes of no known type.  */                                 \
  X (copy, LIGHT_WRITES, ".cO3R3. ", void,                                    \
     (void *to, void *from, size_t size))                                     \
  /* TO, a copy of FROM, is about to be passed or returned by value: turn     \
     each pointer that is not valid in FROM into a stub.  */                  \
  X (export_object, WRITES, ".cW3R3. X ", void,                               \
     (void *to, void *from, size_t size, const char *layout))                 \
  /* OBJECT has just arrived by value: sign its pointers, and undo that.  */  \
  X (import_object, WRITES, ".cW2. X ", void,                                 \
     (void *object, size_t size, const char *layout))                         \
  /* Make OBJECT's slots loose.  Each run's type hash is 0 or sticky.  */     \
  X (loosen, WRITES, ".cO2. X ", void,                                        \
     (void *object, size_t size, const char *layout))                         \
  /* Sign those slots of a thread-local that hold their initial value.  */    \
  X (adopt_thread_local, WRITES, ".cW2. X . ", void,                          \
     (void *object, size_t size, const char *layout, uint32_t name_hash))     \
  /* Likewise unless the thread's flag DONE is set, and set it.  */           \
  X (adopt_once, WRITES, ".cW2. X . W ", void,                                \
     (void *object, size_t size, const char *layout, uint32_t name_hash,      \
      void *done))                                                            \
  /* The same as load and store, for SIZE bytes of protected data, whose      \
     access has SIZE in place of a type hash.  A store that is out of its     \
     array has a SIZE of 0, and signs nothing.  */                            \
  X (load_data, PURE, ".cR5. . X . ", uint64_t,                               \
     (void *slot, uint64_t value, uint32_t access, const char *name,          \
      size_t size))                                                           \
  X (store_data, WRITES, ".cO4. . . ", void,                                  \
     (void *slot, uint64_t value, uint32_t access, size_t size))              \
  /* Check, or sign as it is, the data of OBJECT that the LENGTH bytes at     \
     START touch.  FLAGS are of enum ccfi_range_flag.  */                     \
  X (check_bytes, WRITES, ".cR . X X . . ", void,                             \
     (void *object, size_t size, const char *layout, void *start,             \
      size_t length, uint32_t flags))                                         \
  X (sign_bytes, WRITES, ".cW . X X . . ", void,                              \
     (void *object, size_t size, const char *layout, void *start,             \
      size_t length, uint32_t flags))                                         \
  /* Drop the tags of memory whose life ends.  */                             \
  X (drop, LIGHT_WRITES, ".cO2. ", void, (void *start, size_t size))          \
  X (drop_block, WRITES, ".cO X ", void, (void *block, ccfi_code deallocator))\
  /* The memory may have been zeroed by an allocator or by the kernel.  */    \
  X (zeroed, WRITES, ".cO2. ", void, (void *start, size_t size))              \
  /* In its place: after mmap has been given FLAGS, and before munmap.  */    \
  X (mapped, WRITES, ".cO2. . ", void,                                        \
     (void *start, size_t size, size_t flags))                                \
  X (unmapping, WRITES, ".cO2. ", void, (void *start, size_t size))           \
  /* Return the count, COUNT or more, that the next call should ask for.  */  \
  X (resize_count, WRITES, "", size_t,                                        \
     (void *block, size_t count, size_t size, ccfi_code allocator))           \
  /* Around the program's call of ALLOCATOR, a realloc or reallocarray, to    \
     carry the tags along.  The second gets the TICKET of the first.  */      \
  X (resizing, WRITES, "", size_t,                                            \
     (void *block, size_t count, size_t size, ccfi_code allocator))           \
  X (resized, WRITES, "", void,                                               \
     (void *block, size_t count, size_t size, size_t ticket, void *result))   \
  /* Likewise around mremap.  */                                              \
  X (remapping, WRITES, "", size_t,                                           \
     (void *start, size_t old_size, size_t new_size))                         \
  X (remapped, WRITES, "", void,                                              \
     (void *start, size_t old_size, size_t new_size, size_t ticket,           \
      void *result))                                                          \
  /* Likewise around SORTER, a qsort or qsort_r that may have no stand-in. */ \
  X (sorting, WRITES, "", size_t,                                             \
     (void *records, size_t count, size_t size, ccfi_code sorter))            \
  X (sorted, WRITES, "", void,                                                \
     (void *records, size_t count, size_t size, size_t ticket))               \
  /* Around the destructor that an exit handler runs for OBJECT.  */          \
  X (retiring, WRITES, ".cW2. ", void, (void *object, size_t size))           \
  X (retired, WRITES, ".cW2. ", void, (void *object, size_t size))            \
  /* A transaction is about to write OBJECT's slots, or to copy bytes: let    \
     the slots hold the old value or the new.  */                             \
  X (unbind, WRITES, ".cO2. X ", void,                                        \
     (void *object, size_t size, const char *layout))                         \
  X (unbind_copy, WRITES, ".cO3R3. ", void,                                   \
     (void *to, void *from, size_t size))                                     \
  /* Unless the thread's flag SEEN is set: set it, and sign the data of       \
     OBJECT, a thread-local, that is zero.  */                                \
  X (meet_thread_local, WRITES, ".cW2. X W ", void,                           \
     (void *object, size_t size, const char *layout, void *seen))             \
  /* dlopen has answered HANDLE.  */                                          \
  X (opened, WRITES, "", void, (void *handle))                                \
  /* dlsym has answered SYMBOL, which is callable from now on.  */            \
  X (allow, WRITES, ".cX ", void, (ccfi_code symbol))                         \
  /* Likewise if FUNCTION, which has answered it, is dlsym or dlvsym.  */     \
  X (allow_from, WRITES, ".cX X ", void,                                      \
     (ccfi_code function, ccfi_code symbol))                                  \
  /* Only under abi=sysv.  Call __sigsetjmp, and sign BUFFER.  */             \
  X (setjmp, TWICE, "", int, (void *buffer, int saves_mask))                  \
  /* Stop the program unless longjmp may use BUFFER.  If that leads out of    \
     a gate, make the jump.  */                                               \
  X (check_longjmp, CALLS, "", void, (void *buffer, int value))               \
  /* Return a secret block that stands for BLOCK, and has its contents.  */   \
  X (make_secret, WRITES, "", void *, (void *block, size_t size))             \
  /* Return what BLOCK stands for, or else BLOCK.  The second form frees a    \
     secret one.  */                                                          \
  X (ordinary_block, WRITES, "", void *, (void *block))                       \
  X (give_up_secret, WRITES, "", void *, (void *block))                       \
  /* A reallocarray of that has had this RESULT.  Return the one for the      \
     program.  */                                                             \
  X (resize_secret, WRITES, "", void *,                                       \
     (void *block, size_t count, size_t size, void *result))                  \
  /* mmap has answered START, for SIZE and RIGHTS.  Make that secret.  */     \
  X (make_mapping_secret, WRITES, "", void,                                   \
     (void *start, size_t size, int rights))                                  \
  /* Inside a gate, wipe what DEALLOCATOR or fclose is about to free.  SIZE   \
     may be 0, for unknown.  */                                               \
  X (wipe_block, WRITES, "", void,                                            \
     (void *block, size_t size, ccfi_code deallocator))                       \
  X (wipe_stream, WRITES, "", void, (void *closing))                          \
  /* This thread is new, and may have been started inside a gate.  */         \
  X (thread_started, WRITES, "", void, (void))                                \
  /* Put the trampoline before a handler that libc keeps to itself: the one   \
     for setuid and its kin, or the one for pthread_cancel.  */               \
  X (before_setuid, WRITES, "", void, (void))                                 \
  X (before_cancel, CALLS, "", void, (void))                                  \
  /* Likewise after libc has installed the one for profil.  */                \
  X (after_profil, WRITES, "", void, (void))                                  \
  /* The system CALL, prctl or seccomp, is about to get MODE and FILTER.  */  \
  X (before_filter, WRITES, "", void,                                         \
     (size_t call, size_t mode, void *filter))                                \
  /* Return one of 16 multiples of 16, at random.  */                         \
  X (stack_padding, WRITES, "", size_t, (void))                               \
  /* Return a stand-in if FUNCTION is a libc routine that moves pointers or   \
     installs signal handlers, else FUNCTION.  The second form also makes     \
     the loose check.  Not CONST, so that they stay next to their call.  */   \
  X (redirect, LIGHT_WRITES, ".cRt. ", ccfi_code,                             \
     (ccfi_code function, uint32_t type))                                     \
  X (redirect_callable, LIGHT_WRITES, ".cRt. ", ccfi_code,                    \
     (ccfi_code function, uint32_t type))
/* clang-format on */

#endif /* !__ASSEMBLER__ */
#endif
