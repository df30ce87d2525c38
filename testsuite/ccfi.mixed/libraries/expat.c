/* Handlers, a memory suite, and a converter that the library copies.
   Needs: expat */
#include "common.h"
#include <expat.h>

struct state
{
  void (*on_element) (struct state *);
  int elements, released;
};

static void
count (struct state *state)
{
  state->elements++;
}

static void
start (void *parser, UNUSED const char *name, UNUSED const char **attributes)
{
  struct state *state = XML_GetUserData ((XML_Parser)parser);
  state->on_element (state);
}

static int
convert (UNUSED void *data, const char *bytes)
{
  return bytes[1];
}

static void
release (void *state)
{
  ((struct state *)state)->released++;
}

static int
describe (void *state, UNUSED const char *name, XML_Encoding *encoding)
{
  for (int i = 0; i < 256; i++)
    encoding->map[i] = i < 128 ? i : -2;
  encoding->data = state;
  encoding->convert = convert;
  encoding->release = release;
  CHECK (encoding->convert (state, "\x80x") == 'x');
  return XML_STATUS_OK;
}

int
main (void)
{
  static const XML_Memory_Handling_Suite suite = { malloc, realloc, free };
  static const char text[] = "<a><b/>\x80x</a>";
  XML_Parser parser = XML_ParserCreate_MM ("ours", &suite, NULL);
  struct state *state = XML_MemMalloc (parser, sizeof *state);
  *state = (struct state){ count, 0, 0 };
  XML_SetUserData (parser, state);
  XML_UseParserAsHandlerArg (parser);
  XML_SetStartElementHandler (parser, start);
  XML_SetUnknownEncodingHandler (parser, describe, state);
  CHECK (XML_Parse (parser, text, sizeof text - 1, 1) == XML_STATUS_OK);
  CHECK (XML_ParserReset (parser, NULL) && state->released == 1);

  state = XML_MemRealloc (parser, state, 1 << 18);
  state->on_element (state);
  CHECK (state->elements == 3);
  XML_MemFree (parser, state);
  XML_ParserFree (parser);
}
