/* Sorts and allocators that move records, and a stream of callbacks.
   Needs: libbsd */
#include "common.h"
#include <bsd/stdio.h>
#include <bsd/stdlib.h>

struct rule
{
  int key;
  int (*weigh) (int);
};
typedef int sorter (void *, size_t, size_t,
		    int (*) (const void *, const void *));

static int
negate (int n)
{
  return -n;
}

static int
by_weight (const void *first, const void *second)
{
  const struct rule *a = first, *b = second;
  return a->weigh (a->key) - b->weigh (b->key);
}

static int
take (void *cookie, UNUSED const char *data, int size)
{
  struct rule *rule = cookie;
  rule->key = rule->weigh (size);
  return size;
}

OPAQUE static struct rule *
fill (struct rule *rules)
{
  for (int i = 0; i < 32; i++)
    rules[i] = (struct rule){ i, i & 1 ? negate : abs };
  return rules;
}

OPAQUE static void
check_order (const struct rule *rules)
{
  for (int i = 1; i < 32; i++)
    CHECK (by_weight (&rules[i - 1], &rules[i]) < 0);
}

int
main (void)
{
  struct rule *rules = fill (calloc (32, sizeof *rules));
  FILE *stream = funopen (&rules[1], NULL, take, NULL, NULL);
  CHECK (fputs ("abc", stream) >= 0 && !fclose (stream) && rules[1].key == -3);

  CHECK (heapsort (fill (rules), 32, sizeof *rules, by_weight) == 0);
  check_order (rules);
  sorter *sort = HIDE (mergesort);
  CHECK (sort (fill (rules), 32, sizeof *rules, by_weight) == 0);
  check_order (rules);
  rules = recallocarray (rules, 32, 64, sizeof *rules);
  check_order (rules);
  rules = reallocf (rules, 1 << 18);
  check_order (rules);
  freezero (rules, 1 << 18);
}
