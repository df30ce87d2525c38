/* Handlers that the library keeps in structures which the program owns.
   Needs: yaml-0.1 */
#include "common.h"
#include <yaml.h>

struct filter
{
  yaml_parser_t parser;
  yaml_read_handler_t *inherited;
  void *data;
  int reads;
};

static int
counting_read (void *data, unsigned char *buffer, size_t size, size_t *got)
{
  struct filter *filter = data;
  filter->reads++;
  return filter->inherited (filter->data, buffer, size, got);
}

int
main (void)
{
  static const unsigned char text[] = "key: value\n";
  struct filter filter = { .reads = 0 };
  yaml_parser_initialize (&filter.parser);
  yaml_parser_set_input_string (&filter.parser, text, sizeof text - 1);
  filter.inherited = filter.parser.read_handler;
  filter.data = filter.parser.read_handler_data;
  yaml_parser_t outer;
  yaml_parser_initialize (&outer);
  yaml_parser_set_input (&outer, counting_read, &filter);
  yaml_document_t document;
  CHECK (yaml_parser_load (&outer, &document) && filter.reads > 0);
  unsigned char out[64] = "";
  size_t size;
  CHECK (outer.read_handler (outer.read_handler_data, out, 1, &size) && !size);
  yaml_parser_delete (&outer);
  yaml_parser_delete (&filter.parser);

  yaml_emitter_t emitter;
  yaml_emitter_initialize (&emitter);
  yaml_emitter_set_output_string (&emitter, out, sizeof out - 1, &size);
  CHECK (emitter.write_handler (emitter.write_handler_data,
				(unsigned char *)"#\n", 2));
  CHECK (yaml_emitter_dump (&emitter, &document)
	 && yaml_emitter_close (&emitter));
  yaml_emitter_delete (&emitter);
  CHECK (strcmp ((char *)out, "#\nkey: value\n") == 0);
}
