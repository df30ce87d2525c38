#include "crowd.h"
#define DEFINE_OFFERED(n) \
  int offered_##n (int x) \
  {                       \
    return x - (n);       \
  }
#define LIST_OFFERED(n) { .run = offered_##n },
CROWD (DEFINE_OFFERED)
union choice offered[] = { CROWD (LIST_OFFERED) };
