/* Preloaded, it has nginx's master send its pages to standard output once,
   and then the first worker. */
#include "pages.h"

static int pages;

static void
before_fork (void)
{
  if (pages)
    send_pages (pages);
}

static void
in_master (void)
{
  if (pages)
    close (pages);
  pages = 0;
}

static void
in_worker (void)
{
  if (pages)
    start_sending (&pages);
}

__attribute__ ((constructor)) static void
start (void)
{
  pages = dup (STDOUT_FILENO);
  dup2 (STDERR_FILENO, STDOUT_FILENO);
  pthread_atfork (before_fork, in_master, in_worker);
}
