#include "mixed-dlmopen-record.h"
int
use (struct record *r)
{
  return r->run (21);
}
