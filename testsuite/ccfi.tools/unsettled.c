/* What a sampler could disturb.  */
#include "case.h"
#include <pthread.h>
#include <signal.h>
#include <sys/epoll.h>
#include <time.h>

static void *
wait_for_end (void *unused)
{
  for (int i = 0; i < 3000 && access ("done", F_OK); i++)
    usleep (100000);
  FILE *file = fopen ("left", "a");
  fputs ("survived\n", file);
  fclose (file);
  return unused;
}

int
main (void)
{
  CHECK (signal (SIGALRM, SIG_DFL) == SIG_DFL);
  if (fork () == 0)
    {
      pthread_t thread;
      CHECK (!pthread_create (&thread, NULL, wait_for_end, NULL));
      pthread_exit (NULL);
    }

  int nothing = epoll_create1 (0);
  while (clock () < CLOCKS_PER_SEC / 8)
    {
      for (volatile int i = 0; i < 100000; i++)
	continue;
      struct epoll_event event;
      CHECK (epoll_pwait2 (nothing, &event, 1, &(struct timespec){ 0, 50000 },
			   NULL)
	     == 0);
    }
  /* On a busy machine, each sample so far may have found it in that wait.  */
  while (clock () < CLOCKS_PER_SEC / 4)
    for (volatile int i = 0; i < 1000000; i++)
      continue;
}
