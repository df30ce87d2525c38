/* Protected data beside setjmp, open arrays and short reads.  Only GCC can
   parse this.  */
#include "case.h"
#include <ccfi.h>
#include <setjmp.h>
#include <sys/socket.h>
#define PROTECTED __attribute__ ((ccfi_protected))
struct PROTECTED user
{
  struct user *next;
  int grid[2][2];
  char shell[4];
};
struct message
{
  int kind PROTECTED;
  char body[20];
  char name[] PROTECTED;
};
struct PROTECTED address
{
  unsigned short family;
  char bytes[126];
};
static jmp_buf place;
OPAQUE static void
shorten (char *text)
{
  text[1] = 0;
}
OPAQUE static void
shorten_all (struct user *user)
{
  _setjmp (place);
  while (user)
    {
      char *shell = user->shell;
      user = user->next;
      shorten (shell);
    }
}
OPAQUE static const char *
other (const char *text)
{
  return strdup (text);
}
int
main (int argc, char **argv)
{
  (void)argv;
  struct user last = { .shell = "sh" };
  struct user *first = malloc (sizeof *first + 8);
  *first = last;
  first->next = &last;
  shorten_all (first);
  for (int i = 0; i < 3 + argc; i++)
    first->grid[0][i] = (unsigned char)(first->shell[4 + i] = 1);
  CHECK (!last.shell[1] && HIDE (first)->grid[1][1] == first->shell[7]);

  int ends[2];
  struct message *message = calloc (1, sizeof *message + 8);
  CHECK (!socketpair (AF_UNIX, SOCK_STREAM, 0, ends)
	 && write (ends[1], &argc, 4) == 4);
  CHECK (read (ends[0], message, sizeof *message) == 4 && message->kind == 1);
  strcpy (message->name, "name");
  CHECK (other (message->name)[0] == message->name[0]);

  struct address own;
  socklen_t size = sizeof own;
  CHECK (!getsockname (ends[0], (struct sockaddr *)&own, &size));
  return own.family != AF_UNIX;
}
