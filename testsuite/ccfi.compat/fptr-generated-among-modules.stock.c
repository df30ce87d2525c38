#include <string.h>
#include <sys/mman.h>
void
generate (int (**code) (void), int result)
{
  const unsigned char move_and_return[] = { 0xb8, result, 0, 0, 0, 0xc3 };
  void *page = mmap (NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
		     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *code = (int (*) (void))memcpy (page, move_and_return, 6);
}
