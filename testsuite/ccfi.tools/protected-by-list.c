/* It has no attribute.  Its argument names what to corrupt, if anything.  */
#include "case.h"
#include <dlfcn.h>

typedef struct
{
  long uid;
  char shell[16];
} account;
struct request
{
  long size;
  long trusted;
};
static account root;
char helper[16];
long level;

int
main (int argc, char **argv)
{
  const char *scene = argc > 1 ? argv[1] : "";
  struct request *request = calloc (1, sizeof *request);
  account *user = malloc (sizeof *user);
  *user = root;
  user->uid = 1000;
  strcpy (user->shell, "/bin/true");
  strcpy (helper, user->shell);
#ifdef FOUND
  user = getenv ("NEVER_SET") ? dlsym (NULL, "user") : user;
#endif

  if (strcmp (scene, "type") == 0)
    POKE (HIDE (user), 0);
  if (strcmp (scene, "field") == 0)
    POKE ((char *)HIDE (request) + 8, 1);
  if (strcmp (scene, "global") == 0)
    POKE (helper, '/');
  if (user->uid == level || request->trusted || strlen (helper) == 1)
    DIVERTED ();
}
