/* A memory manager, outline walkers, and the classes of FreeType's modules.
   Needs: freetype2 */
#include "common.h"
#include <freetype/ftmodapi.h>
#include <freetype/ftoutln.h>
#include <freetype/ftrender.h>

static void *
allocate (UNUSED FT_Memory memory, long size)
{
  return malloc (size);
}

static void
release (UNUSED FT_Memory memory, void *block)
{
  free (block);
}

static void *
resize (UNUSED FT_Memory memory, UNUSED long old, long size, void *block)
{
  return realloc (block, size);
}

static int
visit (UNUSED const FT_Vector *to, int *points)
{
  ++*points;
  return 0;
}

static void
paint (UNUSED int y, int count, UNUSED const FT_Span *spans, void *total)
{
  *(int *)total += count;
}

int
main (void)
{
  struct FT_MemoryRec_ memory = { NULL, allocate, release, resize };
  FT_Library library;
  CHECK (FT_New_Library (&memory, &library) == 0);
  FT_Add_Default_Modules (library);
  memory.free (&memory, memory.alloc (&memory, 8));

  FT_Outline outline;
  CHECK (FT_Outline_New (library, 3, 1, &outline) == 0);
  outline.points[1].x = outline.points[2].y = 256;
  outline.contours[0] = 2;
  memset (outline.tags, FT_CURVE_TAG_ON, 3);
  FT_Outline_Funcs walker = { .move_to = (FT_Outline_MoveToFunc)visit,
			      .line_to = (FT_Outline_LineToFunc)visit };
  int points = 0, spans = 0;
  CHECK (FT_Outline_Decompose (&outline, &walker, &points) == 0);
  walker.line_to (outline.points, &points);
  CHECK (points == 5);

  FT_Raster_Params raster
      = { .flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT,
	  .gray_spans = paint,
	  .user = &spans };
  CHECK (FT_Outline_Render (library, &outline, &raster) == 0 && spans > 0);
  raster.gray_spans (0, -spans, NULL, raster.user);
  CHECK (spans == 0);
  FT_Outline_Done (library, &outline);

  /* A module starts with a pointer to its class.  */
  FT_Module module = FT_Get_Module (library, "truetype");
  const FT_Module_Class *class = *(const FT_Module_Class **)module;
  CHECK (strcmp (class->get_interface (module, "font-format"), "TrueType")
	 == 0);
  FT_Done_Library (library);
}
