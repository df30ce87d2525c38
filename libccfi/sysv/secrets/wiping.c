/* Wipes the ordinary memory that a gate gives back.  A decoder leaves copies
   of a key there, in blocks that no list could make secret, since the same
   code allocates for everything else.
   SPDX-License-Identifier: MIT  */

#include "libccfi/sysv/secrets/gates.h"
#include "libccfi/wrappers/heap.h"

#include <stdio.h>
#include <stdio_ext.h>
#include <string.h>

void
__ccfi_wipe_block (void *block, size_t size, ccfi_code deallocator)
{
  /* glibc unmaps such a block, and most of it may never have been touched.  */
  const size_t always_mapped = (size_t)32 << 20;
  if (!block || !ccfi_in_gate_p ())
    return;
  bool is_free = deallocator == ccfi_state.heap.free
		 || ccfi_forwards_to_free_p (deallocator);
  if (is_free && !size)
    size = ccfi_state.heap.measure (block);
  bool is_mapped = is_free && ccfi_state.heap.is_libcs
		   && !ccfi_evident_size (block, deallocator);
  if (size < always_mapped || !is_mapped)
    explicit_bzero (block, size);
}

void
__ccfi_wipe_stream (void *closing)
{
  const int maps_its_file = 1; /* glibc's _IO_FLAGS2_MMAP.  */
  FILE *stream = closing;
  /* fclose reads a wide stream's buffer, to find its place in the file.  */
  if (ccfi_in_gate_p () && !__fwritable (stream) && stream->_mode <= 0
      && !(stream->_flags2 & maps_its_file) && stream->_IO_buf_base)
    explicit_bzero (stream->_IO_buf_base, __fbufsize (stream));
}
