#include "mixed-sdk-outside-usr-include.h"
struct Doubler : Codec
{
  int
  decode (int n) override
  {
    return 2 * n;
  }
};
Codec *
make_codec ()
{
  return new Doubler;
}
