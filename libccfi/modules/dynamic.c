/* Questions to a module's dynamic section.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/dynamic.h"

#include "libccfi/include/graph.h"
#include "libccfi/modules/digest.h"
#include "libccfi/modules/index.h"
#include "libccfi/support/probes.h"

#include <string.h>

#ifndef DT_RELR
#define DT_RELRSZ 35
#define DT_RELR 36
#endif

struct gnu_hash
{
  uint32_t bucket_count;
  uint32_t first_symbol;
  uint32_t filter_words;
  uint32_t filter_shift;
  uint64_t filter[];
};

static const Elf64_Dyn *
entries_of (const struct ccfi_module *module)
{
  static const Elf64_Dyn none = { .d_tag = DT_NULL };
  const Elf64_Phdr *header = ccfi_module_header (module, PT_DYNAMIC);
  return header ? (const Elf64_Dyn *)(module->bias + header->p_vaddr) : &none;
}

static uint64_t
value_of (const struct ccfi_module *module, Elf64_Sxword tag)
{
  for (const Elf64_Dyn *entry = entries_of (module); entry->d_tag; entry++)
    if (entry->d_tag == tag)
      return entry->d_un.d_val;
  return 0;
}

static const void *
table_of (const struct ccfi_module *module, Elf64_Sxword tag)
{
  /* The loader relocates some entries in place, and none of the vDSO's.  */
  uintptr_t address = value_of (module, tag);
  if (address && (address < module->start || address >= module->end))
    address += module->bias;
  return (const void *)address;
}

const char *
ccfi_soname (const struct ccfi_module *module)
{
  uint64_t offset = value_of (module, DT_SONAME);
  return offset ? (const char *)table_of (module, DT_STRTAB) + offset
		: ccfi_file_name (module->path);
}

const uintptr_t *
ccfi_constructors (const struct ccfi_module *module, size_t *count)
{
  *count = value_of (module, DT_INIT_ARRAYSZ) / sizeof (uintptr_t);
  return table_of (module, DT_INIT_ARRAY);
}

bool
ccfi_needed_any (const struct ccfi_module *module, ccfi_string_test *test,
		 void *data)
{
  const char *strings = table_of (module, DT_STRTAB);
  for (const Elf64_Dyn *entry = entries_of (module); entry->d_tag; entry++)
    if (entry->d_tag == DT_NEEDED && test (strings + entry->d_un.d_val, data))
      return true;
  return false;
}

/* If PATH's file name starts with *PREFIX, put it there.  */
static bool
complete_prefix (const char *path, void *data)
{
  const char **prefix = data;
  const char *name = ccfi_file_name (path);
  if (strncmp (name, *prefix, strlen (*prefix)) != 0)
    return false;
  *prefix = name;
  return true;
}

const char *
ccfi_needed_like (const struct ccfi_module *module, const char *prefix)
{
  return ccfi_needed_any (module, complete_prefix, (void *)&prefix) ? prefix
								    : NULL;
}

static bool
same_file_name_p (const char *path, void *other)
{
  return strcmp (ccfi_file_name (path), ccfi_file_name (other)) == 0;
}

CCFI_COLD bool
ccfi_needs_file_p (const struct ccfi_module *user, const char *path)
{
  return ccfi_needed_any (user, same_file_name_p, (void *)path);
}

CCFI_COLD bool
ccfi_needs_p (const struct ccfi_module *user,
	      const struct ccfi_module *library)
{
  return ccfi_needs_file_p (user, ccfi_soname (library))
	 || ccfi_needs_file_p (user, library->path);
}

static const uint32_t *
buckets_of (const struct gnu_hash *hash)
{
  return (const uint32_t *)(hash->filter + hash->filter_words);
}

/* Return the index after the last symbol in the chain that FIRST begins.  */
static size_t
chain_end (const struct gnu_hash *hash, size_t first)
{
  if (first == 0)
    return 0;
  const uint32_t *chains = buckets_of (hash) + hash->bucket_count;
  while (!(chains[first - hash->first_symbol] & 1))
    first++;
  return first + 1;
}

/* Return a bound on the index of any symbol that has an address.  */
static size_t
symbol_limit (const struct ccfi_module *module)
{
  const struct gnu_hash *hash = table_of (module, DT_GNU_HASH);
  if (!hash)
    {
      const uint32_t *old_hash = table_of (module, DT_HASH);
      return old_hash ? old_hash[1] : 0;
    }
  size_t last_chain = 0;
  for (size_t i = 0; i < hash->bucket_count; i++)
    if (buckets_of (hash)[i] > last_chain)
      last_chain = buckets_of (hash)[i];
  return chain_end (hash, last_chain);
}

CCFI_COLD bool
ccfi_in_loader_tables_p (const struct ccfi_module *module, uintptr_t field)
{
  static const Elf64_Sxword relocations[][2] = { { DT_RELA, DT_RELASZ },
						 { DT_JMPREL, DT_PLTRELSZ },
						 { DT_RELR, DT_RELRSZ } };
  for (size_t i = 0; i < ARRAY_LENGTH (relocations); i++)
    if (field - (uintptr_t)table_of (module, relocations[i][0])
	< value_of (module, relocations[i][1]))
      return true;
  return field - (uintptr_t)table_of (module, DT_SYMTAB)
	 < symbol_limit (module) * sizeof (Elf64_Sym);
}

/* Return MODULE's definition of NAME, or null.  */
static const Elf64_Sym *
definition_of (const struct ccfi_module *module, const char *name)
{
  const struct gnu_hash *hash = table_of (module, DT_GNU_HASH);
  size_t first
      = hash ? buckets_of (hash)[ccfi_name_hash (name) % hash->bucket_count]
	     : 0;
  size_t end = hash ? chain_end (hash, first) : symbol_limit (module);

  const Elf64_Sym *symbols = table_of (module, DT_SYMTAB);
  const char *strings = table_of (module, DT_STRTAB);
  for (size_t i = first; i < end; i++)
    if (symbols[i].st_shndx != SHN_UNDEF
	&& strcmp (strings + symbols[i].st_name, name) == 0)
      return &symbols[i];
  return NULL;
}

CCFI_COLD uintptr_t
ccfi_address_in (const struct ccfi_module *module, const char *name)
{
  const Elf64_Sym *symbol = definition_of (module, name);
  return symbol ? module->bias + symbol->st_value : 0;
}

/* Return the node of MODULE's symbol INDEX, or 0 if it is no definition.
   DT_GNU_HASH keeps all but the lowest bit of each name's hash.  */
static uint32_t
defined_node (const struct ccfi_module *module, const struct gnu_hash *hash,
	      const Elf64_Sym *symbols, size_t index)
{
  if (symbols[index].st_shndx == SHN_UNDEF)
    return 0;
  if (hash)
    return buckets_of (hash)[hash->bucket_count + index - hash->first_symbol]
	   | 1;
  return ccfi_symbol_node ((const char *)table_of (module, DT_STRTAB)
			   + symbols[index].st_name);
}

bool
ccfi_defines_node_p (const struct ccfi_module *module, uint32_t symbol)
{
  if (module->digest)
    {
      const uint32_t *nodes = CCFI_DIGEST_PART (module->digest, definitions);
      for (size_t i = 0; i < module->digest->definitions.count; i++)
	if (nodes[i] == symbol)
	  return true;
      return false;
    }

  const struct gnu_hash *hash = table_of (module, DT_GNU_HASH);
  const Elf64_Sym *symbols = table_of (module, DT_SYMTAB);
  for (uint32_t low_bit = 0; low_bit < (hash ? 2 : 1); low_bit++)
    {
      size_t first
	  = hash ? buckets_of (hash)[(symbol ^ low_bit) % hash->bucket_count]
		 : 0;
      size_t end = hash ? chain_end (hash, first) : symbol_limit (module);
      for (size_t i = first; i < end; i++)
	if (defined_node (module, hash, symbols, i) == symbol)
	  return true;
    }
  return false;
}

CCFI_COLD void
ccfi_copy_definitions (const struct ccfi_module *module,
		       struct ccfi_buffer *buffer)
{
  const struct gnu_hash *hash = table_of (module, DT_GNU_HASH);
  const Elf64_Sym *symbols = table_of (module, DT_SYMTAB);
  size_t first = hash ? hash->first_symbol : 0;
  for (size_t i = first, end = symbol_limit (module); i < end; i++)
    if (symbols[i].st_shndx != SHN_UNDEF)
      *(uint32_t *)ccfi_buffer_extend (buffer, sizeof (uint32_t))
	  = defined_node (module, hash, symbols, i);
}

static bool
has_address_p (const Elf64_Sym *symbol)
{
  return symbol->st_value && ELF64_ST_TYPE (symbol->st_info) != STT_TLS;
}

const char *
ccfi_symbol_at (const struct ccfi_module *module, uintptr_t address,
		uintptr_t *start)
{
  const Elf64_Sym *symbols = table_of (module, DT_SYMTAB);
  const Elf64_Sym *best = NULL;
  for (size_t i = 0, end = symbol_limit (module); i < end; i++)
    {
      const Elf64_Sym *symbol = &symbols[i];
      uintptr_t offset = address - (module->bias + symbol->st_value);
      if (has_address_p (symbol) && (offset == 0 || offset < symbol->st_size)
	  && (!best || symbol->st_value > best->st_value))
	best = symbol;
    }
  if (!best)
    return NULL;
  *start = module->bias + best->st_value;
  return (const char *)table_of (module, DT_STRTAB) + best->st_name;
}

static void
enumerate_symbols (const struct ccfi_module *module,
		   struct ccfi_indexer *indexer)
{
  const Elf64_Sym *symbols = table_of (module, DT_SYMTAB);
  for (size_t i = 0, end = symbol_limit (module); i < end; i++)
    if (has_address_p (&symbols[i]))
      ccfi_index_item (indexer, symbols[i].st_value, (uintptr_t)&symbols[i]);
}

/* Make *WANTED the SYMBOL if they have the same value.  */
static bool
take_alias (uintptr_t symbol, void *data)
{
  Elf64_Sym *wanted = data;
  if (((const Elf64_Sym *)symbol)->st_value == wanted->st_value)
    *wanted = *(const Elf64_Sym *)symbol;
  return false;
}

CCFI_COLD const char *
ccfi_symbol_of (const struct ccfi_module *module, uintptr_t function)
{
  static const struct ccfi_list symbols
      = { CCFI_CLAIM_LISTED_SYMBOL, enumerate_symbols };
  struct ccfi_index index;
  if (!ccfi_index_find (module, &symbols, &index))
    {
      uintptr_t start;
      const char *name = ccfi_symbol_at (module, function, &start);
      return name && start == function ? name : NULL;
    }
  Elf64_Sym symbol = { .st_value = function - module->bias };
  ccfi_indexed_any (&index, symbol.st_value, take_alias, &symbol);
  return symbol.st_name
	     ? (const char *)table_of (module, DT_STRTAB) + symbol.st_name
	     : NULL;
}

bool
ccfi_export_any (const struct ccfi_module *module, ccfi_address_test *test,
		 void *data)
{
  const Elf64_Sym *symbols = table_of (module, DT_SYMTAB);
  for (size_t i = 0, end = symbol_limit (module); i < end; i++)
    if (has_address_p (&symbols[i])
	&& test (module->bias + symbols[i].st_value, data))
      return true;
  return false;
}

CCFI_COLD bool
ccfi_function_symbol_any (const struct ccfi_module *module,
			  ccfi_symbol_test *test, void *data)
{
  const Elf64_Sym *symbols = table_of (module, DT_SYMTAB);
  const char *strings = table_of (module, DT_STRTAB);
  const Elf64_Half *versions = table_of (module, DT_VERSYM);
  for (size_t i = 0, end = symbol_limit (module); i < end; i++)
    {
      unsigned type = ELF64_ST_TYPE (symbols[i].st_info);
      if (symbols[i].st_shndx != SHN_UNDEF
	  && (type == STT_FUNC || type == STT_GNU_IFUNC)
	  && test (
	      &(struct ccfi_function_symbol){
		  strings + symbols[i].st_name,
		  module->bias + symbols[i].st_value, type == STT_GNU_IFUNC,
		  versions && versions[i] > VER_NDX_GLOBAL },
	      data))
	return true;
    }
  return false;
}

/* Skip what may come before the jump in an entry of a PLT.  */
static const uint8_t *
after_prefixes (uintptr_t function)
{
  static const uint8_t endbr64[] = { 0xf3, 0x0f, 0x1e, 0xfa };
  const uint8_t *code = (const uint8_t *)function;
  if (memcmp (code, endbr64, sizeof endbr64) == 0)
    code += sizeof endbr64;
  if (code[0] == 0x41 && code[1] == 0xbb) /* mold puts an index in r11.  */
    code += 6;
  return code + (code[0] == 0xf2); /* bnd */
}

bool
ccfi_linkage_table_p (uintptr_t function)
{
  const uint8_t *code = after_prefixes (function);
  return code[0] == 0xff && (code[1] == 0x25 || code[1] == 0x35);
}

uintptr_t
ccfi_linkage_word (uintptr_t function)
{
  const uint8_t *code = after_prefixes (function);
  /* With retpolines, the entry loads r11.  */
  size_t opcode = memcmp (code, "\xff\x25", 2) == 0	  ? 2
		  : memcmp (code, "\x4c\x8b\x1d", 3) == 0 ? 3
							  : 0;
  return opcode ? ccfi_relative_target ((uintptr_t)code + opcode)
		      + sizeof (int32_t)
		: 0;
}

/* Return the name of a symbol for which TEST holds, and which a relocation of
   MODULE looks up for PLACE or, if that is 0, for any; or null.  */
static const char *
find_import (const struct ccfi_module *module, uintptr_t place,
	     ccfi_string_test *test, void *data)
{
  static const Elf64_Sxword lists[][2]
      = { { DT_RELA, DT_RELASZ }, { DT_JMPREL, DT_PLTRELSZ } };
  const Elf64_Sym *symbols = table_of (module, DT_SYMTAB);
  const char *strings = table_of (module, DT_STRTAB);
  for (size_t list = 0; list < ARRAY_LENGTH (lists); list++)
    {
      const Elf64_Rela *entries = table_of (module, lists[list][0]);
      size_t count = value_of (module, lists[list][1]) / sizeof *entries;
      for (size_t i = 0; i < count; i++)
	{
	  size_t index = ELF64_R_SYM (entries[i].r_info);
	  if (index && (!place || place == module->bias + entries[i].r_offset)
	      && (!test || test (strings + symbols[index].st_name, data)))
	    return strings + symbols[index].st_name;
	}
    }
  return NULL;
}

bool
ccfi_import_any (const struct ccfi_module *module, ccfi_string_test *test,
		 void *data)
{
  return find_import (module, 0, test, data);
}

const char *
ccfi_import_at (const struct ccfi_module *module, uintptr_t place)
{
  return place ? find_import (module, place, NULL, NULL) : NULL;
}

/* A walk over the words that a module's relocations have filled in.  */
struct word_walk
{
  uintptr_t relro_start;
  size_t relro_size;
  enum ccfi_writable_words writable;
  uintptr_t readable_page; /* The latest that was probed.  */
  ccfi_relocation_test *test;
  void *data;
};

static bool
writable_p (const struct word_walk *walk, uintptr_t word)
{
  return word - walk->relro_start >= walk->relro_size;
}

static uintptr_t
if_writable (const struct word_walk *walk, uintptr_t word)
{
  return writable_p (walk, word) ? word : 0;
}

static bool
may_read_p (struct word_walk *walk, uintptr_t word)
{
  if (walk->writable != CCFI_PROBE_WRITABLE)
    return walk->writable == CCFI_READ_WRITABLE;
  uintptr_t page = word & -(uintptr_t)CCFI_PAGE_SIZE;
  if (page != walk->readable_page && ccfi_page_readable_p (page))
    walk->readable_page = page;
  return page == walk->readable_page;
}

static bool
test_word (struct word_walk *walk, uintptr_t word, bool of_function)
{
  bool writable = writable_p (walk, word);
  if (writable && !may_read_p (walk, word))
    return false;
  return walk->test (&(struct ccfi_relocation){ ccfi_read_word (word),
						writable ? word : 0, !writable,
						of_function },
		     walk->data);
}

/* DT_RELR lists an address, then bitmaps of the 63 words that follow.  */
static bool
packed_relocation_any (const struct ccfi_module *module,
		       struct word_walk *walk)
{
  const uint64_t *entries = table_of (module, DT_RELR);
  size_t count = value_of (module, DT_RELRSZ) / sizeof *entries;
  uintptr_t next = 0;
  for (size_t i = 0; i < count; i++)
    {
      bool bitmap = entries[i] & 1;
      uintptr_t first = bitmap ? next : module->bias + entries[i];
      for (uint64_t bits = bitmap ? entries[i] >> 1 : 1; bits;
	   bits &= bits - 1)
	if (test_word (walk, first + __builtin_ctzl (bits) * sizeof first,
		       false))
	  return true;
      next = first + (bitmap ? 63 : 1) * sizeof first;
    }
  return false;
}

/* The linker has left no relocations in a position-dependent program, so take
   each word of its data that points into it for one.  A stock program may have
   run already, and closed some pages.  */
static bool
linked_word_any (const struct ccfi_module *module, struct word_walk *walk)
{
  for (size_t i = 0; i < module->header_count; i++)
    {
      const Elf64_Phdr *header = &module->headers[i];
      if (header->p_type != PT_LOAD || !(header->p_flags & PF_W))
	continue;
      uintptr_t end = header->p_vaddr + header->p_filesz;
      for (uintptr_t word = (header->p_vaddr + 7) & -8;
	   word + sizeof word <= end; word += sizeof word)
	if (ccfi_read_word (word) - module->start < module->end - module->start
	    && writable_p (walk, word) && test_word (walk, word, false))
	  return true;
    }
  return false;
}

static bool
names_function_p (const Elf64_Sym *symbols, const Elf64_Rela *entry)
{
  return ELF64_R_TYPE (entry->r_info) == R_X86_64_64 && !entry->r_addend
	 && ELF64_ST_TYPE (symbols[ELF64_R_SYM (entry->r_info)].st_info)
		== STT_FUNC;
}

bool
ccfi_relocation_any (const struct ccfi_module *module,
		     enum ccfi_writable_words writable,
		     ccfi_relocation_test *test, void *data)
{
  const Elf64_Phdr *relro = ccfi_module_header (module, PT_GNU_RELRO);
  struct word_walk walk
      = { .relro_start = relro ? module->bias + relro->p_vaddr : 0,
	  .relro_size = relro ? relro->p_memsz : 0,
	  .writable = writable,
	  .test = test,
	  .data = data };
  const Elf64_Sym *symbols = table_of (module, DT_SYMTAB);
  const Elf64_Rela *entries = table_of (module, DT_RELA);
  size_t count = value_of (module, DT_RELASZ) / sizeof *entries;
  for (size_t i = 0; i < count; i++)
    switch (ELF64_R_TYPE (entries[i].r_info))
      {
      case R_X86_64_RELATIVE:
	if (test (
		&(struct ccfi_relocation){
		    module->bias + entries[i].r_addend,
		    if_writable (&walk, module->bias + entries[i].r_offset),
		    true, false },
		data))
	  return true;
	break;
      case R_X86_64_64:
      case R_X86_64_GLOB_DAT:
      case R_X86_64_IRELATIVE:
	if (test_word (&walk, module->bias + entries[i].r_offset,
		       names_function_p (symbols, &entries[i])))
	  return true;
	break;
      default:
	break;
      }
  return packed_relocation_any (module, &walk)
	 || (writable == CCFI_READ_WRITABLE && !module->bias
	     && module->role == CCFI_MODULE_HARDENED
	     && linked_word_any (module, &walk));
}
