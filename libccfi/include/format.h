/* The layouts that the plugin, the runtime's C and its assembly all know.

     access  5 depth | 1 fast | 1 verified | 1 bare | 3 class | 3 domain
	     | 17 type hash
     tag     40 MAC | 1 moved | 3 byte offset | 3 domain | 17 type hash

   and the block that a tag's MAC covers:

     low     11 adjustment | 1 initial | 1 moved | 3 domain | 48 pointer
     high    17 type hash, or adjustment | 47 slot address

   A tag holds all that an untyped copy needs to verify it and sign again.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_FORMAT_H
#define CCFI_FORMAT_H

/* clang-format off */
#ifdef __ASSEMBLER__
#define CCFI_ENUM(tag, ...) __VA_ARGS__
#define CCFI_IS(name, value) .set name, value;
#else
#define CCFI_ENUM(tag, ...) enum tag { __VA_ARGS__ };
#define CCFI_IS(name, value) name = value,
#endif

/* What a MAC vouches for.  A tag of one domain is worthless in another.  */
CCFI_ENUM (ccfi_domain,
  CCFI_IS (CCFI_DOMAIN_RETURN, 0)
  CCFI_IS (CCFI_DOMAIN_FUNCTION, 1)
  CCFI_IS (CCFI_DOMAIN_METHOD, 2)
  CCFI_IS (CCFI_DOMAIN_VTABLE, 3)
  CCFI_IS (CCFI_DOMAIN_LOOSE, 4)	/* The program dropped the slot's type.  */
  CCFI_IS (CCFI_DOMAIN_DATA, 5)
  CCFI_IS (CCFI_DOMAIN_OPS, 6)		/* A pointer to a table of functions.  */
  CCFI_IS (CCFI_DOMAIN_RUNTIME, 7))	/* libccfi's own bookkeeping.  */

/* Who may have written a slot without signing it.  */
CCFI_ENUM (ccfi_slot_class,
  CCFI_IS (CCFI_CLASS_PRIVATE, 0)	/* Nobody: declared in a source file.  */
  CCFI_IS (CCFI_CLASS_PACKAGE, 1)	/* Stock users of the package's header.  */
  CCFI_IS (CCFI_CLASS_INSTALLED, 2)	/* Any stock code: an installed header.  */
  CCFI_IS (CCFI_CLASS_LOOSE, 3)		/* Anybody.  */
  CCFI_IS (CCFI_CLASS_READ_ONLY, 4))	/* Only the loader: an entry of a VTT.  */

/* An "access" is an immediate that describes a load or store.  To load the
   vtable pointer of just its class, it has in place of a type hash the number
   of the entry that is called, from 1.  */
CCFI_ENUM (ccfi_access_field,
  CCFI_IS (CCFI_TYPE_MASK, (1 << 17) - 1)
  CCFI_IS (CCFI_ANY_TYPE, 0)		/* The hash that matches every other.  */
  CCFI_IS (CCFI_NO_ENTRY, CCFI_TYPE_MASK)
  CCFI_IS (CCFI_DOMAIN_SHIFT, 17)
  CCFI_IS (CCFI_CLASS_SHIFT, 20)
  /* Made through a bare pointer, whose type may not be the slot's.  */
  CCFI_IS (CCFI_ACCESS_BARE, 1 << 23)
  /* The value to store is a constant, or was checked and not spilled.  */
  CCFI_IS (CCFI_ACCESS_VERIFIED, 1 << 24)
  /* The fast level loads a vtable pointer, of a class that shares its place
     with so many bases.  */
  CCFI_IS (CCFI_ACCESS_FAST, 1 << 25)
  CCFI_IS (CCFI_ACCESS_DEPTH_SHIFT, 26)
  /* In its place.  An ops pointer is only copied, and may become a stub.  */
  CCFI_IS (CCFI_ACCESS_LEAVING, 1 << 26)
  /* Likewise.  Data in a variable, which is signed from its start.  */
  CCFI_IS (CCFI_ACCESS_NAMED, 1 << 26)
  /* In place of a type hash, on a loose tag that bare stores must keep.  */
  CCFI_IS (CCFI_LOOSE_STICKY, 1))

/* A tag's "kind" is its domain and type hash, as in an access, and the moved
   flag, which is for a vtable pointer that was copied as bytes.  */
CCFI_ENUM (ccfi_tag_field,
  CCFI_IS (CCFI_TAG_OFFSET_SHIFT, CCFI_CLASS_SHIFT)
  CCFI_IS (CCFI_TAG_MOVED, 1 << 23)
  CCFI_IS (CCFI_TAG_FIELD_BITS, 24)	/* Verification ignores these.  */
  CCFI_IS (CCFI_ACCESS_KIND_MASK, (1 << CCFI_CLASS_SHIFT) - 1)
  CCFI_IS (CCFI_TAG_KIND_MASK, CCFI_ACCESS_KIND_MASK | CCFI_TAG_MOVED)
  CCFI_IS (CCFI_LOOSE_KIND, CCFI_DOMAIN_LOOSE << CCFI_DOMAIN_SHIFT))

CCFI_ENUM (ccfi_block_field,
  CCFI_IS (CCFI_ADDRESS_BITS, 47)
  CCFI_IS (CCFI_BLOCK_DOMAIN_SHIFT, 48)
  CCFI_IS (CCFI_BLOCK_DETAIL_SHIFT, 51)
  CCFI_IS (CCFI_ADJUSTMENT_BITS, 28))

/* The radix tree of tags.  A leaf is for one page of the program's, and has two
   "lanes", a page apart: the tags of its even words, and of its odd ones.  */
CCFI_ENUM (ccfi_table_shape,
  CCFI_IS (CCFI_PAGE_SIZE, 4096)
  CCFI_IS (CCFI_LOWEST_MAPPING, 0x10000)
  CCFI_IS (CCFI_GRANULE, 8)
  CCFI_IS (CCFI_LEAF_BITS, 12)
  CCFI_IS (CCFI_NODE_BITS, 12)
  CCFI_IS (CCFI_NODE_LEVELS, 3)
  CCFI_IS (CCFI_FRONT_BITS, 15)
  /* Added to a page's address in the front, so that page 0 is in no entry.  */
  CCFI_IS (CCFI_FRONT_BIAS, 1 << 30))

/* The routines in C that a quick path leaves its other cases to.  */
#define CCFI_MISSES(X) \
  X (callable) X (copy) X (drop) X (load) X (load_method) X (redirect) \
  X (redirect_callable) X (reveal) X (sign_return) X (store) X (unseal)

/* Offsets in struct ccfi_tables, ccfi_state and ccfi_counters.  */
CCFI_ENUM (ccfi_offset,
  CCFI_IS (CCFI_TABLES_DATA_PLANES, 12)
  CCFI_IS (CCFI_TABLES_FRONT, 80)
  CCFI_IS (CCFI_TABLES_ROOT, CCFI_TABLES_FRONT + (16 << CCFI_FRONT_BITS))
  CCFI_IS (CCFI_TABLES_CALLABLE_TAGS, CCFI_TABLES_ROOT + 0x40000)
  CCFI_IS (CCFI_STATE_RETURN_MASK, 160)
  CCFI_IS (CCFI_STATE_NO_STAND_IN, CCFI_STATE_RETURN_MASK + 16)
  CCFI_IS (CCFI_STATE_COUNTERS, CCFI_STATE_NO_STAND_IN + 1024)
  CCFI_IS (CCFI_STATE_UNDER_VALGRIND, CCFI_STATE_COUNTERS + 8)
  CCFI_IS (CCFI_COUNTERS_MISSES, 8))
/* clang-format on */

#ifndef __ASSEMBLER__

#include <stdint.h>

/* The 128 bits that a MAC covers.  */
struct ccfi_block
{
  uint64_t low;
  uint64_t high;
};

#endif
#endif
