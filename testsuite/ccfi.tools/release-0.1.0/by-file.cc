// A victim that is known by the name of its file, of which the test makes
// copies.
#include "probe.h"

OPAQUE static int
victim (corruption how)
{
  VICTIM (how);
}

static const bool probed = (probe (__FILE__, victim), true);
