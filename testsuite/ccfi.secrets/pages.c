/* With or without keys: guard pages, and nothing in a core dump.  */
#include "secrets.h"

static unsigned char key[KEY_SIZE] SECRET;

/* Whether the mapping that is STEPS from that of ADDRESS has FLAG.  */
static int
flagged (const void *address, int steps, const char *flag)
{
  static int has[4096];
  int count = 0, own = 0;
  char line[1024], *next;
  FILE *maps = fopen ("/proc/self/smaps", "r");
  while (fgets (line, sizeof line, maps))
    {
      uintptr_t start = strtoul (line, &next, 16);
      if (*next == '-' && start <= (uintptr_t)address)
	own = count;
      if (strncmp (line, "VmFlags:", 8) == 0)
	has[count++] = strstr (line, flag) != NULL;
    }
  fclose (maps);
  return has[own + steps];
}

GATE static void *
local (void)
{
  char here;
  return HIDE (&here);
}

int
main (void)
{
  const void *places[] = { key, ccfi_secret_alloc (100), local () };
  for (int i = 0; i < 3; i++)
    {
      CHECK_HIDDEN (!flagged (places[i], 0, " dd"));
      CHECK_HIDDEN (flagged (places[i], -1, " rd")
		    || flagged (places[i], 1, " rd"));
    }
  return 0;
}
