/* A library that needs an ignorelist.  */

struct job
{
  int (*run) (void);
};

static int
succeed (void)
{
  return 0;
}

static struct job first = { succeed }, second;

/* No check can follow this.  */
__attribute__ ((noinline)) static void
copy_bytes (volatile char *to, const volatile char *from, unsigned long size)
{
  while (size--)
    *to++ = *from++;
}

int
sample_run (void)
{
  copy_bytes ((char *)&second, (char *)&first, sizeof first);
  return second.run ();
}
