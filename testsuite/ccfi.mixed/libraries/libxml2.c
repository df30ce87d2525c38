/* SAX tables that the library fills and copies, and its allocator's hooks.
   Needs: libxml-2.0 */
#include "common.h"
#include <libxml/SAX2.h>
#include <libxml/parser.h>

static xmlSAXHandler defaults;
static struct
{
  xmlFreeFunc release;
  xmlMallocFunc allocate;
  xmlReallocFunc resize;
  xmlStrdupFunc copy;
} memory;
static int elements, frees;

static void
counting_free (void *block)
{
  frees++;
  memory.release (block);
}

static void
start (void *parser, const xmlChar *name, const xmlChar **attributes)
{
  elements++;
  defaults.startElement (parser, name, attributes);
}

static void
complain (void *count, UNUSED const char *format, ...)
{
  ++*(int *)count;
}

int
main (void)
{
  xmlMemGet (&memory.release, &memory.allocate, &memory.resize, &memory.copy);
  xmlMemSetup (counting_free, memory.allocate, memory.resize, memory.copy);
  xmlFree (xmlRealloc (xmlMalloc (8), 64));
  CHECK (frees == 1);

  xmlSAXVersion (&defaults, 1);
  xmlSAXHandler ours = defaults;
  ours.startElement = start;
  xmlParserCtxt *parser = xmlCreatePushParserCtxt (&ours, NULL, NULL, 0, NULL);
  CHECK (xmlParseChunk (parser, "<a><b/>text", 11, 0) == 0);
  parser->sax->startElement (parser, BAD_CAST "c", NULL);
  parser->sax->endElement (parser, BAD_CAST "c");
  CHECK (xmlParseChunk (parser, "</a>", 4, 1) == 0 && elements == 3);
  xmlChar *text = xmlNodeGetContent (xmlDocGetRootElement (parser->myDoc));
  CHECK (xmlStrEqual (text, BAD_CAST "text"));
  xmlFree (text);
  xmlFreeDoc (parser->myDoc);
  xmlFreeParserCtxt (parser);

  int complaints = 0;
  xmlSetGenericErrorFunc (&complaints, complain);
  xmlGenericError (xmlGenericErrorContext, "%d", 1);
  CHECK (complaints == 1);

  unsigned char out[4];
  int room = 4, size = 1;
  xmlCharEncodingHandler *latin = xmlFindCharEncodingHandler ("ISO-8859-1");
  CHECK (latin->input (out, &room, BAD_CAST "\xe9", &size) == 2);
  xmlCleanupParser ();
}
