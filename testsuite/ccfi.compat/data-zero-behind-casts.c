/* A protected field is zero in memory that was allocated under another type.
 */
#include "case.h"
#include <ccfi.h>
#define SESSION(name)                           \
  struct name                                   \
  {                                             \
    struct header header;                       \
    int admin __attribute__ ((ccfi_protected)); \
  }
struct header
{
  void *context;
};
SESSION (derived);
SESSION (trailing);
SESSION (given);
SESSION (kept);
OPAQUE static struct header *
make (size_t size)
{
  return calloc (1, size);
}
OPAQUE static void
get (void **result, size_t size)
{
  *result = calloc (1, size);
}
int
main (void)
{
  struct derived *derived = (struct derived *)make (sizeof *derived);
  struct trailing *trailing = (struct trailing *)(make (64) + 1);
  struct given *given;
  get ((void **)&given, sizeof *given);
  struct kept *named = calloc (1, sizeof *named);
  get (&named->header.context, sizeof *named);
  struct kept *kept = named->header.context;
  return derived->admin || trailing->admin || given->admin || kept->admin;
}
