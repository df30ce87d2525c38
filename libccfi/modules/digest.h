/* What checks need to know of a module that dlclose can unmap, copied to
   read-only memory of our own.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_DIGEST_H
#define CCFI_DIGEST_H

#include "libccfi/modules/functions.h"
#include "libccfi/modules/origin.h"
#include "libccfi/support/memory.h"

/* An array that lies OFFSET bytes after the start of the digest.  */
struct ccfi_digest_part
{
  size_t offset;
  size_t count;
};

/* A word of the module that another one is unlikely to have there.  */
struct ccfi_witness
{
  const uint32_t *place;
  uintptr_t value;
};

struct ccfi_digest
{
  size_t size;
  struct ccfi_witness witnesses[3];
  struct ccfi_digest_part headers; /* Elf64_Phdr.  */
  struct ccfi_digest_part path;
  struct ccfi_digest_part pieces;  /* struct ccfi_piece.  */
  struct ccfi_digest_part unwound; /* struct ccfi_short_span.  */
  struct ccfi_digest_part named;   /* Addresses, as in references.h.  */
  struct ccfi_digest_part relocated;
  struct ccfi_digest_part definitions; /* Nodes, as in linkage.h.  */
  struct ccfi_digest_part imports;
  struct ccfi_digest_part dependencies;
  struct ccfi_digest_part edges; /* The words of those records.  */
  uint32_t soname;
  enum ccfi_stock_code stock_code;
  bool other_runtime;
  bool looks_up_unseen;
  struct ccfi_module module; /* Last, since it points into the digest.  */
};

#define CCFI_DIGEST_PART(digest, part) \
  ((const void *)((const char *)(digest) + (digest)->part.offset))

/* Fill the empty BUFFER with a digest of MODULE, which must stay loaded
   meanwhile, and seal it.  */
const struct ccfi_digest *ccfi_digest_make (struct ccfi_buffer *buffer,
					    const struct ccfi_module *module);

bool ccfi_digests_equal_p (const struct ccfi_digest *a,
			   const struct ccfi_digest *b);

/* Whether DIGEST's module is still in its place, by the kernel's word.  */
bool ccfi_digest_current_p (const struct ccfi_digest *digest);

#endif
