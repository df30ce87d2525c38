#include "entry.h"
int serve (void *request);
int
call_from_outside (void)
{
  void *request[] = { twice, NULL };
  return serve ((void *)request);
}
