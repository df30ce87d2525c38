/* A stock program with threads running loads a hardened library and hands it
 * callbacks.  */
#include "entry.h"
#include <dlfcn.h>
#include <pthread.h>
static pthread_barrier_t loaded;
static int (*library_call) (struct entry *, int);
static struct entry (*library_default) (void);
static void *
thread (void *arg)
{
  pthread_barrier_wait (&loaded);
  CHECK (library_call (&ENTRY (1), 2) == 6);
  CHECK (library_call (&(struct entry){ 0, abs }, -5) == 5);
  struct entry copy = library_default ();
  CHECK (library_call (&copy, 4) == 8);
  return arg;
}
int
main (void)
{
  pthread_barrier_init (&loaded, 0, 2);
  for (int i = 0; i < 3; i++)
    {
      pthread_t t;
      pthread_create (&t, 0, thread, 0);
      void *library = dlopen ("./libcase.so", RTLD_LAZY);
      CHECK (library && (library_call = dlsym (library, "library_call")));
      library_default = dlsym (library, "library_default");
      pthread_barrier_wait (&loaded);
      pthread_join (t, 0);
      dlclose (library);
    }
}
