/* Threads that start, end and are cancelled inside gates.  */
#include "secrets.h"

#include <pthread.h>
#include <signal.h>
#include <thread>
#include <threads.h>

static int secret SECRET = 5;
static volatile int waiting, cleaned;

static void *
look (void *)
{
  sigset_t mask;
  pthread_sigmask (SIG_BLOCK, NULL, &mask);
  CHECK (CLOSED (&secret));
  CHECK (!has_keys () || !sigismember (&mask, SIGUSR1));
  return &secret;
}

GATE static void
start_threads ()
{
  pthread_t thread;
  pthread_attr_t attributes;
  void *result;
  pthread_attr_init (&attributes);
  CHECK (pthread_create (&thread, &attributes, look, NULL) == 0);
  CHECK (pthread_join (thread, &result) == 0 && result == &secret);
  auto start = [] (void *) { return int (!look (NULL)); };
  CHECK (thrd_create (&thread, start, NULL) == thrd_success);
  CHECK (thrd_join (thread, NULL) == thrd_success);
  std::thread ([] { CHECK (CLOSED (&secret)); }).join ();
  secret++;
}

struct cleaner
{
  bool inside;
  ~cleaner ()
  {
    CHECK (inside ? readable (&secret) : CLOSED (&secret));
    __sync_fetch_and_add (&cleaned, 1);
  }
};

GATE static void
end_inside (bool by_itself)
{
  cleaner inner = { true };
  if (by_itself)
    pthread_exit (NULL);
  __sync_fetch_and_add (&waiting, 1);
  for (;;)
    pause ();
}

GATE static int
change_user ()
{
  return setuid (getuid ());
}

static void *
work (void *by_itself)
{
  cleaner outer = { false };
  end_inside (by_itself);
  abort ();
}

int
main ()
{
  start_threads ();
  const int count = 20;
  pthread_t threads[count];
  for (intptr_t i = 0; i < count; i++)
    pthread_create (&threads[i], NULL, work, (void *)(i % 2));
  while (waiting < count / 2)
    usleep (1000);
  std::thread idle (pause);
  CHECK (setuid (getuid ()) == 0 && change_user () == 0);
  idle.detach ();
  for (int i = 0; i < count; i++)
    {
      void *result;
      CHECK (i % 2 || pthread_cancel (threads[i]) == 0);
      pthread_join (threads[i], &result);
      CHECK (result == (i % 2 ? NULL : PTHREAD_CANCELED));
    }
  CHECK (cleaned == 2 * count);
  return 0;
}
