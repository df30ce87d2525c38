/* Managers of errors, memory and data, in which both sides store methods.
   Needs: libjpeg */
#include "common.h"
#include <jpeglib.h>
#include <setjmp.h>

static struct errors
{
  struct jpeg_error_mgr base;
  jmp_buf out;
  char text[JMSG_LENGTH_MAX];
} errors;
static void (*inherited_finish) (j_compress_ptr);
static int finished;

static void
fail (j_common_ptr codec)
{
  struct errors *ours = (struct errors *)codec->err;
  codec->err->format_message (codec, ours->text);
  longjmp (ours->out, 1);
}

static void
finish (j_compress_ptr codec)
{
  finished++;
  inherited_finish (codec);
}

OPAQUE static int
decode (const unsigned char *data, unsigned long size)
{
  static struct jpeg_decompress_struct codec;
  volatile int pixel = -1;
  codec.err = &errors.base;
  jpeg_create_decompress (&codec);
  if (setjmp (errors.out) == 0)
    {
      jpeg_mem_src (&codec, data, size);
      codec.src->skip_input_data (&codec, 0);
      jpeg_read_header (&codec, TRUE);
      jpeg_start_decompress (&codec);
      JSAMPARRAY rows
	  = codec.mem->alloc_sarray ((j_common_ptr)&codec, JPOOL_IMAGE, 1, 1);
      jpeg_read_scanlines (&codec, rows, 1);
      pixel = rows[0][0];
    }
  jpeg_destroy_decompress (&codec);
  return pixel;
}

int
main (void)
{
  struct jpeg_compress_struct codec = { .err = jpeg_std_error (&errors.base) };
  errors.base.error_exit = fail;
  jpeg_create_compress (&codec);
  unsigned char *data = NULL;
  unsigned long size = 0;
  jpeg_mem_dest (&codec, &data, &size);
  inherited_finish = codec.dest->term_destination;
  codec.dest->term_destination = finish;
  codec.image_width = codec.image_height = codec.input_components = 1;
  codec.in_color_space = JCS_GRAYSCALE;
  jpeg_set_defaults (&codec);
  jpeg_start_compress (&codec, TRUE);
  jpeg_write_scanlines (&codec, (JSAMPROW[]){ (JSAMPLE[]){ 128 } }, 1);
  jpeg_finish_compress (&codec);
  jpeg_destroy_compress (&codec);
  CHECK (finished == 1 && decode (data, size) == 128);
  CHECK (decode (data + 1, size - 1) == -1 && strstr (errors.text, "JPEG"));
  free (data);
}
