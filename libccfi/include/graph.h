/* The graph of evidence: what the compiler has seen of where pointers and the
   bytes around them may go.  Each object records some edges, and libccfi and
   ccfi-check follow those of a whole process.  Like abi.h, this is frozen.

   A node is the hash of a name, so an edge needs no relocation, and objects
   that have never met agree on it.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_GRAPH_H
#define CCFI_GRAPH_H

#include "libccfi/include/format.h"

#include <stdint.h>

/* What an edge says.  It may say several of these.  */
enum ccfi_edge_label
{
  CCFI_EDGE_FILLS = 1,	 /* Whoever is there may write pointers here.  */
  CCFI_EDGE_COPIES = 2,	 /* Whoever is there may copy these bytes.  */
  CCFI_EDGE_TYPED = 4,	 /* Whoever is there is told the type.  */
  CCFI_EDGE_CASTS = 8,	 /* This function, or any of this type, is cast.  */
  CCFI_EDGE_STORES = 16, /* Likewise, but it is stored in that slot.  */
  CCFI_EDGE_LISTS = 32,	 /* That node is a member of this list.  */
  /* As the first, on less evidence: so only for a table of callbacks, or a
     variable whose address is given.  */
  CCFI_EDGE_OFFERS = 64,
  /* As the second, and told the size: so whole objects of a class too.  */
  CCFI_EDGE_CLONES = 128
};

enum ccfi_node_kind
{
  CCFI_NODE_PLACE,    /* By an enum ccfi_place.  */
  CCFI_NODE_SLOT,     /* By the name that reports give it.  */
  CCFI_NODE_BARE,     /* Slots behind bare pointers, by their type hash.  */
  CCFI_NODE_RECORD,   /* All fields of a structure, by its name.  */
  CCFI_NODE_CLASS,    /* Its vtable pointers, by its mangled name.  */
  CCFI_NODE_FUNCTION, /* See ccfi_function_node.  */
  CCFI_NODE_TYPE,     /* By a type hash.  0 stands for having lost it.  */
  /* These only link the others.  */
  CCFI_NODE_SHAPE,   /* What a type's declaration leads to.  */
  CCFI_NODE_UNION,   /* What its members may hold.  */
  CCFI_NODE_BUFFER,  /* What an untyped field or variable points to.  */
  CCFI_NODE_OPERAND, /* Likewise for a function's parameter or result.  */
  CCFI_NODE_HEADER,  /* Whoever is built with a header of that name.  */
  /* These are only listed.  */
  CCFI_NODE_TABLE, /* A structure that ops pointers lead to, by its name.  */
  CCFI_NODE_DATA   /* Protected data, by the name that reports give it.  */
};

/* Where paths end, and lists start.  */
enum ccfi_place
{
  /* These copy bytes with no stock module at all.  */
  CCFI_PLACE_KERNEL,
  CCFI_PLACE_SHARED_MEMORY,
  CCFI_PLACE_VECTORS,
  CCFI_PLACE_BASE_SYSTEM,
  /* Any module that hands pointers to hardened code, or any such in C++.  */
  CCFI_PLACE_WRITERS,
  CCFI_PLACE_CXX_WRITERS,
  /* Stock code that uses the module whose edge leads here.  */
  CCFI_PLACE_USERS,
  /* A stock module in which dlsym has found something.  */
  CCFI_PLACE_LOOKED_UP,
  /* The symbols that hardened code defines.  */
  CCFI_PLACE_DEFINED,
  /* The imports that can give it a function pointer, by their types; and those
     that could hide one.  */
  CCFI_PLACE_GIVERS,
  CCFI_PLACE_POSSIBLE_GIVERS,
  /* All functions: for exempt loads, and languages with no prototypes.  */
  CCFI_PLACE_ALL_FUNCTIONS,
  /* It lists itself, in a module whose vtables may have no RTTI.  */
  CCFI_PLACE_NO_RTTI,
  /* The functions and variables of hardened code that take callbacks, and so
     can be given one by any user, even where they stand in for another's.  */
  CCFI_PLACE_TAKERS,
  /* Each lists itself, in a module with such an object.  The first also has
     the symbols that those define.  */
  CCFI_PLACE_WITH_OPS,
  CCFI_PLACE_WITHOUT_OPS,
  /* The structures whose pointers are checked, and the slots that hold those.
   */
  CCFI_PLACE_TABLES,
  CCFI_PLACE_OPS_SLOTS,
  /* Protected data, by where its memory comes from: an allocation that is
     signed at once; realloc; an untyped parameter or field; or elsewhere.  */
  CCFI_PLACE_ALLOCATED_DATA,
  CCFI_PLACE_REGROWN_DATA,
  CCFI_PLACE_CAST_DATA,
  CCFI_PLACE_UNSEEN_DATA
};

/* That of DT_GNU_HASH, so that a symbol can be found by it.  */
static inline uint32_t
ccfi_name_hash (const char *name)
{
  uint32_t hash = 5381;
  for (; *name; name++)
    hash = hash * 33 + (unsigned char)*name;
  return hash;
}

/* Return the type hash, never 0, of the class with the vtable SYMBOL.  */
static inline uint32_t
ccfi_class_hash (const char *symbol)
{
  return ccfi_name_hash (symbol) % CCFI_TYPE_MASK + 1;
}

/* The node of an imported function or variable is odd, and no other is.  */
static inline uint32_t
ccfi_symbol_node (const char *name)
{
  return ccfi_name_hash (name) | 1;
}

static inline uint32_t
ccfi_node (enum ccfi_node_kind kind, uint32_t key)
{
  uint64_t mixed = ((uint64_t)(kind + 1) << 32 | key) * 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15;
  uint32_t node = (uint32_t)(mixed >> 32) & ~1U;
  return node ? node : 2;
}

/* NAME has no scope.  TYPE is 0 for a public function of C, whose declarations
   may disagree; for any other, it is its type hash.  */
static inline uint32_t
ccfi_function_node (const char *name, uint32_t type)
{
  return ccfi_node (CCFI_NODE_FUNCTION, ccfi_name_hash (name) + (type << 15));
}

static inline uint32_t
ccfi_place_node (enum ccfi_place place)
{
  return ccfi_node (CCFI_NODE_PLACE, place);
}

#endif
