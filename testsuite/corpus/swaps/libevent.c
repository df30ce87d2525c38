/* With an argument, gives an event_base that uses epoll the back end of one
   that uses poll.  Only GCC can parse this.  */
#include "case.h"
#include <event2/event.h>

int
main (int argc, char **argv)
{
  struct event_config *config = event_config_new ();
  event_config_avoid_method (config, "epoll");
  struct event_base *other = event_base_new_with_config (config);
  struct event_base *base = event_base_new ();
  /* The pointer to the table is the first field.  */
  if (argc > 1)
    POKE (base, PEEK (other));
  if (strcmp (event_base_get_method (base), "epoll") != 0)
    DIVERTED ();
}
