// mixture ROUNDS [child] [threads] [leave]: a round has each kind of MAC.
#include "case.h"

#include <csignal>
#include <pthread.h>
#include <sys/wait.h>

struct shape
{
  virtual ~shape () = default;
  OPAQUE virtual int
  sides (int n)
  {
    return n;
  }
  OPAQUE int
  corners (int n)
  {
    return n;
  }
};

struct job
{
  int (*run) (int);
  int (*spare) (int);
  int (shape::*method) (int);
};

OPAQUE static int
next (int n)
{
  return n + 1;
}

// Its return address is signed late, and only for an odd N.
OPAQUE static int
sometimes (int n)
{
  volatile int framed[32];
  framed[0] = n;
  if (n % 2)
    framed[0] = getpid () > 0;
  return framed[0];
}

OPAQUE static int
apply (int (*function) (int), job by_value)
{
  return function (1) + by_value.run (1);
}

OPAQUE static void
one_round (int n)
{
  shape *one = HIDE (new shape);
  job first = { next, nullptr, &shape::corners }, second;
  job *own = HIDE (&first), *copy = HIDE (&second);
  memcpy (HIDE ((char *)copy), own, sizeof *own);
  CHECK (!HIDE (own)->spare);
  CHECK (one->sides (sometimes (n)) + (one->*copy->method) (1) > 0);
  CHECK (copy->run (getpid ()) > 0 && apply (own->run, *own) == 4);
  own->spare = HIDE (next);
  delete one;
}

static void *
work (void *rounds)
{
  for (int n = 0; n < *(int *)rounds; n++)
    one_round (n);
  return nullptr;
}

int
main (int argc, char **argv)
{
  auto asked = [=] (const char *word) {
    for (int i = 2; i < argc; i++)
      if (!strcmp (argv[i], word))
	return true;
    return false;
  };
  // What libccfi learns only once depends on the addresses.
  int rounds = 2;
  work (&rounds);
  rounds = (int)strtol (argv[1], nullptr, 10);
  // A tracer steps from here on, and a child counts from here on.
  raise (SIGWINCH);
  if (asked ("child") && fork ())
    {
      int status;
      _exit (wait (&status) < 0 || status);
    }

  pthread_t threads[4];
  if (asked ("threads"))
    {
      for (pthread_t &thread : threads)
	CHECK (!pthread_create (&thread, nullptr, work, &rounds));
      for (pthread_t thread : threads)
	pthread_join (thread, nullptr);
    }
  else
    work (&rounds);
  if (asked ("leave"))
    CHECK (!chdir ("/") && !close (1) && !close (2)
	   && (getuid () || !setuid (65534)));
}
