/* Allocators that zlib fills in, and that it copies with a stream.
   Needs: zlib */
#include "common.h"
#include <zlib.h>

struct packer
{
  z_stream stream;
  int (*step) (z_stream *, int);
  int (*end) (z_stream *);
};

static void *
allocate (void *live, unsigned count, unsigned size)
{
  ++*(int *)live;
  return calloc (count, size);
}

static void
release (void *live, void *block)
{
  --*(int *)live;
  free (block);
}

OPAQUE static void
use_allocator (z_stream *stream)
{
  stream->zfree (stream->opaque, stream->zalloc (stream->opaque, 4, 4));
}

OPAQUE static void
clone_stream (void *to, void *from)
{
  CHECK (deflateCopy (to, from) == Z_OK);
}

OPAQUE static unsigned
pump (struct packer *packer, Bytef *in, unsigned size, Bytef *out)
{
  packer->stream.next_in = in;
  packer->stream.avail_in = size;
  packer->stream.next_out = out;
  packer->stream.avail_out = 64;
  CHECK (packer->step (&packer->stream, Z_FINISH) == Z_STREAM_END);
  use_allocator (&packer->stream);
  CHECK (packer->end (&packer->stream) == Z_OK);
  return 64 - packer->stream.avail_out;
}

int
main (void)
{
  int live = 0;
  z_stream first = { .zalloc = allocate, .zfree = release, .opaque = &live };
  CHECK (deflateInit (&first, 1) == Z_OK);
  struct packer packer = { .step = deflate, .end = deflateEnd };
  clone_stream (&packer.stream, &first);
  deflateEnd (&first);
  Bytef text[] = "text", packed[64], unpacked[64];
  unsigned size = pump (&packer, text, sizeof text, packed);

  packer = (struct packer){ .step = inflate, .end = inflateEnd };
  CHECK (inflateInit (&packer.stream) == Z_OK);
  CHECK (pump (&packer, packed, size, unpacked) == sizeof text);
  CHECK (live == 0 && memcmp (text, unpacked, sizeof text) == 0);
}
