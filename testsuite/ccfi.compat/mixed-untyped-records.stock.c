#include "mixed-untyped-records.h"
#include "entry.h"
void *
get_record (void)
{
  static struct got record = { NULL, twice };
  return &record;
}
void
fill_record (void *record)
{
  ((struct filled *)record)->run = twice;
}
struct head *
get_head (void)
{
  static struct whole record = { { 0 }, twice };
  return &record.head;
}
void
visit_heads (void (*visitor) (struct head *))
{
  visitor (&(struct visited){ { 0 }, twice }.head);
}
void *
open_capsule (void)
{
  static void *table[] = { NULL, twice, thrice };
  return (void *)table;
}
void
invoke (void (*function) (const void *), const void *data, size_t size)
{
  function (memcpy (malloc (size), data, size));
}
