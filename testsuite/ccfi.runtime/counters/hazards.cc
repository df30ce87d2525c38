// hazards SCENE: programs that counting could harm.
#include "case.h"
#include "package.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <iconv.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

OPAQUE static int
same (int n)
{
  return n;
}

OPAQUE static int
unwanted (int n)
{
  DIVERTED ();
  return n;
}

plugin folding = { same }, decoy = { unwanted };

// libccfi calls these too.
extern "C" int
strcmp (const char *a, const char *b) noexcept
{
  for (; *a && *a == *b; a++)
    b++;
  return HIDE (&folding)->run ((unsigned char)*a - (unsigned char)*b);
}

extern "C" size_t
strlen (const char *text) noexcept
{
  size_t length = 0;
  while (HIDE (&folding)->run (text[length]))
    length++;
  return length;
}

static void
allow_only_output ()
{
  sock_filter rules[] = {
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, 0),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_write, 2, 0),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 1, 0),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  sock_fprog filter = { sizeof rules / sizeof *rules, rules };
  CHECK (!prctl (PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L));
  CHECK (!prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
}

int
main (int argc, char **argv)
{
  CHECK (argc == 2);
  auto scene = [argv] (const char *name) { return !strcmp (argv[1], name); };
  if (scene ("reopen"))
    {
      closefrom (1);
      return open ("database", O_WRONLY | O_CREAT | O_TRUNC, 0600) != 1
	     || open ("/dev/null", O_WRONLY) != 2;
    }
  if (scene ("beside") || scene ("corrupt"))
    {
      void *library = dlopen ("./libuser.so", RTLD_NOW);
      if (scene ("beside"))
	return !library;
      CHECK (!dlclose (library));
      POKE (&folding, PEEK (&decoy));
      return HIDE (&folding)->run (1);
    }
  puts ("printed");
  bool sandbox = scene ("sandbox");
  // libc loads a module for this, unseen.
  if (sandbox || scene ("unseen"))
    CHECK (iconv_open ("UTF-16", "UTF-8") != (iconv_t)-1);
  if (sandbox)
    allow_only_output ();
  return HIDE (&folding)->run (0);
}
