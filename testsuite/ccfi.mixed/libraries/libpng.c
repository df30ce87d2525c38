/* Streams through callbacks, and errors that leave by longjmp.
   Needs: libpng */
#include "common.h"
#include <png.h>

static struct stream
{
  void *(*copy) (void *, const void *, size_t);
  size_t size, position;
  png_byte bytes[512];
} stream = { .copy = memcpy };
static int errors;

static void
put (png_struct *png, png_byte *data, size_t size)
{
  struct stream *to = png_get_io_ptr (png);
  CHECK (to->size + size <= sizeof to->bytes);
  to->copy (to->bytes + to->size, data, size);
  to->size += size;
}

static void
get (png_struct *png, png_byte *data, size_t size)
{
  struct stream *from = png_get_io_ptr (png);
  if (from->position + size > from->size)
    png_error (png, "short");
  from->copy (data, from->bytes + from->position, size);
  from->position += size;
}

static void
fail (png_struct *png, UNUSED const char *message)
{
  errors++;
  ((void (*) (const png_struct *, int))png_get_error_ptr (png)) (png, 1);
}

OPAQUE static int
decode (size_t size)
{
  png_struct *png = png_create_read_struct (PNG_LIBPNG_VER_STRING,
					    (void *)png_longjmp, fail, NULL);
  png_info *info = png_create_info_struct (png);
  volatile int pixel = -1;
  stream.position = 0;
  stream.size = size;
  png_set_read_fn (png, &stream, get);
  if (setjmp (png_jmpbuf (png)) == 0)
    {
      png_read_png (png, info, PNG_TRANSFORM_IDENTITY, NULL);
      pixel = png_get_rows (png, info)[0][1];
    }
  png_destroy_read_struct (&png, &info, NULL);
  return pixel;
}

int
main (void)
{
  png_struct *png
      = png_create_write_struct (PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_info *info = png_create_info_struct (png);
  png_set_write_fn (png, &stream, put, NULL);
  png_set_IHDR (png, info, 2, 1, 8, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
  png_write_info (png, info);
  png_write_row (png, (png_byte[]){ 5, 9 });
  png_write_end (png, info);
  png_destroy_write_struct (&png, &info);
  CHECK (decode (stream.size) == 9 && errors == 0);
  CHECK (decode (20) == -1 && errors == 1);
}
