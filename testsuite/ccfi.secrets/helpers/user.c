/* Opens that library, and uses it while signals come.  */
#include "secrets.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/time.h>

static volatile int ticks;

static void
tick (int number)
{
  ticks += number == SIGALRM;
}

int
main (void)
{
  signal (SIGALRM, tick);
  for (int round = 0; round < 2; round++)
    {
      void *library = dlopen ("./libpin.so", RTLD_NOW);
      CHECK (library && CLOSED (dlsym (library, "pin")));
      int (*check) (int) = (int (*) (int))dlsym (library, "check_pin");
      struct itimerval often = { { 0, 2000 }, { 0, 2000 } }, never = { 0 };
      setitimer (ITIMER_REAL, &often, NULL);
      for (ticks = 0; ticks < 20;)
	CHECK (check (1234) && !check (1));
      setitimer (ITIMER_REAL, &never, NULL);
      CHECK (((int (*) (void))dlsym (library, "survives_throw")) ());
      dlclose (library);
    }
  return 0;
}
