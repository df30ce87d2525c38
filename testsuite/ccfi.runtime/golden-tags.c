/* The layout of tags, and of the blocks that their MACs cover, is frozen.  The
   numbers are worked out from the diagram in tags.h.  */
#include "case.h"
#include "libccfi/tags/tags.h"

static void
check_layout (uintptr_t slot, struct ccfi_pointer pointer, uint32_t kind,
	      uint64_t low, uint64_t high, uint32_t fields)
{
  struct ccfi_block block = ccfi_slot_block (slot, pointer, kind);
  CHECK (block.low == low && block.high == high);
  CHECK (ccfi_tag_fields (slot, kind) == fields);
}

int
main (void)
{
  const uintptr_t slot = 0x7f1122334458, value = 0x55aabbccdde0;
  CHECK (CCFI_TAG_FIELD_BITS == 24);
  check_layout (slot, (struct ccfi_pointer){ value, 0 },
		ccfi_access (CCFI_DOMAIN_FUNCTION, 0, 0x12346),
		0x000155aabbccdde0, 0x91a37f1122334458, 0x032346);
  check_layout (slot + 3, (struct ccfi_pointer){ value, 0 },
		ccfi_access (CCFI_DOMAIN_VTABLE, 0, 0) | CCFI_TAG_MOVED,
		0x000b55aabbccdde0, 0x00007f112233445b, 0xb60000);
  check_layout (slot, (struct ccfi_pointer){ value, 0x60010 },
		ccfi_access (CCFI_DOMAIN_METHOD, 0, 0), 0x006255aabbccdde0,
		0x00087f1122334458, 0x040000);
  check_layout (slot + CCFI_INITIAL_TAGS, (struct ccfi_pointer){ 0, 0 },
		CCFI_LOOSE_KIND, 0x0014000000000000, 0x00007f1122334458,
		0x080000);
}
