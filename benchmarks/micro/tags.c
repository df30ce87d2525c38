/* tags COUNT ROUNDS: in each round, allocate COUNT objects with a callback,
   call each, and free them all.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdlib.h>

struct node
{
  struct node *next;
  long (*step) (long);
};

static long
increment (long n)
{
  return n + 1;
}

__attribute__ ((noinline)) static struct node *
push (struct node *list)
{
  struct node *node = malloc (sizeof *node);
  if (!node)
    abort ();
  *node = (struct node){ list, increment };
  return node;
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    return 2;
  long count = strtol (argv[1], NULL, 10);
  long rounds = strtol (argv[2], NULL, 10);
  long calls = 0;
  for (long round = 0; round < rounds; round++)
    {
      struct node *list = NULL;
      for (long i = 0; i < count; i++)
	list = push (list);
      while (list)
	{
	  struct node *next = list->next;
	  calls = list->step (calls);
	  free (list);
	  list = next;
	}
    }
  return calls != count * rounds;
}
