/* Programs call the virtual methods of a static or thread-local object after
   an exit handler has destroyed it: from later handlers, and from threads that
   are still running.  So its vtable pointers become loose instead of invalid.

   The destructor drops their tags.  While it runs, the loose tags wait in the
   plane of initial values, where a check finds them too.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/unbind.h"
#include "libccfi/tags/tags.h"
#include "libccfi/tags/walk.h"

static void
set_mark_aside (uint64_t *place, uintptr_t granule, void *unused)
{
  (void)unused;
  uint64_t tag = ccfi_tag_read (place);
  uintptr_t slot = ccfi_tag_slot (tag, granule);
  bool may_be_dropped = ccfi_domain_of (tag) == CCFI_DOMAIN_VTABLE
			|| (ccfi_domain_of (tag) == CCFI_DOMAIN_LOOSE
			    && !(tag & CCFI_LOOSE_STICKY)
			    && !ccfi_table_get (slot + CCFI_INITIAL_TAGS));
  if (may_be_dropped && slot == granule
      && ccfi_tag_genuine_p (tag, slot, ccfi_read_slot (slot, tag)))
    ccfi_sign_loose (slot + CCFI_INITIAL_TAGS, CCFI_LOOSE_FOR_NOW);
}

void
__ccfi_retiring (void *object, size_t size)
{
  ccfi_plane_visit (0, (uintptr_t)object, size, false, set_mark_aside, NULL);
}

/* The next thread or module at this address must find a tag that its own
   object replaces.  */
static void
put_mark_in_place (uint64_t *place, uintptr_t slot, void *unused)
{
  (void)unused;
  if (ccfi_tag_matches_p (ccfi_tag_read (place), slot + CCFI_INITIAL_TAGS,
			  (struct ccfi_pointer){ 0, 0 },
			  CCFI_LOOSE_KIND | CCFI_LOOSE_FOR_NOW))
    {
      ccfi_sign_loose (slot, CCFI_LOOSE_FOR_NOW);
      ccfi_tag_write (place, 0);
    }
}

void
__ccfi_retired (void *object, size_t size)
{
  ccfi_plane_visit (CCFI_INITIAL_TAGS, (uintptr_t)object, size, false,
		    put_mark_in_place, NULL);
}
