/* The attacker gives the cache an entry for another return address, with the
   function's genuine tag, and then returns there.  Only for abi=sysv.  */
/* { dg-violation "corrupt return address" } */
#include "tag-cache.h"
OPAQUE static void
bug (char *slot)
{
  uintptr_t target = STRAY_CODE ();
  if (tag_cache ())
    {
      uintptr_t tag = PEEK (cache_entry (PEEK (slot), slot));
      POKE (cache_entry (target, slot), tag);
      POKE (cache_entry (target, slot) + 8, tag ^ cache_key (target, slot));
    }
  POKE (slot, target);
}
OPAQUE static void
harmless (char *slot)
{
  (void)slot;
}
OPAQUE static int
victim (void (*callee) (char *))
{
  callee (RETURN_SLOT ());
  return 1;
}
int
main (void)
{
  for (int left = 1000; left--;)
    CHECK (victim (*HIDE (&left) ? harmless : bug));
}
