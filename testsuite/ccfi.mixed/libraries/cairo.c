/* Callbacks of fonts and patterns, read back through getters.
   Needs: cairo */
#include "common.h"
#include <cairo.h>

struct source
{
  cairo_raster_source_acquire_func_t acquire;
  cairo_raster_source_release_func_t release;
};

static cairo_surface_t *
acquire (UNUSED cairo_pattern_t *pattern, void *image,
	 UNUSED cairo_surface_t *target,
	 UNUSED const cairo_rectangle_int_t *area)
{
  return cairo_surface_reference (image);
}

static void
release (UNUSED cairo_pattern_t *pattern, UNUSED void *image,
	 cairo_surface_t *surface)
{
  cairo_surface_destroy (surface);
}

static cairo_status_t
draw (UNUSED cairo_scaled_font_t *font, unsigned long glyph,
      UNUSED cairo_t *context, cairo_text_extents_t *extents)
{
  extents->x_advance = (double)glyph;
  return CAIRO_STATUS_SUCCESS;
}

int
main (void)
{
  static cairo_user_data_key_t key;
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_A8, 1, 1);
  cairo_surface_t *target = cairo_image_surface_create (CAIRO_FORMAT_A8, 1, 1);
  cairo_t *context = cairo_create (target);
  cairo_set_user_data (context, &key, (void *)cairo_paint, NULL);
  cairo_surface_set_user_data (target, &key, image,
			       (cairo_destroy_func_t)cairo_surface_destroy);

  cairo_pattern_t *pattern
      = cairo_pattern_create_raster_source (image, CAIRO_CONTENT_ALPHA, 1, 1);
  cairo_raster_source_pattern_set_acquire (pattern, acquire, release);
  struct source source;
  cairo_raster_source_pattern_get_acquire (pattern, &source.acquire,
					   &source.release);
  source.release (pattern, image, source.acquire (pattern, image, NULL, NULL));
  cairo_set_source (context, pattern);
  ((void (*) (cairo_t *))cairo_get_user_data (context, &key)) (context);
  cairo_pattern_destroy (pattern);

  cairo_font_face_t *face = cairo_user_font_face_create ();
  cairo_user_font_face_set_render_glyph_func (face, draw);
  cairo_text_extents_t extents;
  cairo_user_font_face_get_render_glyph_func (face) (NULL, 3, context,
						     &extents);
  CHECK (extents.x_advance == 3);
  cairo_set_font_face (context, face);
  cairo_text_extents (context, "A", &extents);
  CHECK (extents.x_advance == 10 * 'A' && !cairo_status (context));
  cairo_font_face_destroy (face);
  cairo_destroy (context);
  cairo_surface_destroy (target);
}
