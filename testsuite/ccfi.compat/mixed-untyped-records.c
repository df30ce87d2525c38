/* Records with data pointers go to and from a library with no type.  */
#include "mixed-untyped-records.h"
#include "entry.h"

/* These two are in no header, so they know none of the program's types.  */
void *open_capsule (void);
void invoke (void (*function) (const void *), const void *data, size_t size);

struct interface
{
  void *type;
  int (*first) (int), (*second) (int);
};

static void
on_message (const void *message)
{
  CHECK_ENTRY (*(const struct entry *)message);
}

static void
on_head (struct head *head)
{
  CHECK (((struct visited *)head)->run (1) == 2);
}

int
main (void)
{
  visit_heads (on_head);
  CHECK (((struct got *)get_record ())->run (1) == 2);
  struct filled *filled = malloc (sizeof *filled);
  fill_record (filled);
  CHECK (filled->run (1) == 2);
  CHECK (((struct whole *)get_head ())->run (1) == 2);
  CHECK (((struct interface *)open_capsule ())->second (1) == 3);
  invoke (on_message, &ENTRY (1), sizeof (struct entry));
}
