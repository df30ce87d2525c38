/* Four pointers that leave the registers before their use, a switch whose
   index is loaded from the stack again after GCC's bounds check, and a goto.
 */
struct large
{
  char bytes[20000];
};

struct hooks
{
  long (*with_address) (int *);
  long (*with_large) (struct large);
};

__thread int per_thread;
extern __thread struct hooks thread_hooks;
void escape (void *);

long
across_tls_call (struct hooks *hooks)
{
  return hooks->with_address (&per_thread);
}

long
across_memcpy (struct hooks *hooks, struct large *large)
{
  return hooks->with_large (*large) + 1;
}

void
stored_across_tls_call (struct hooks *hooks)
{
  long (*callback) (int *) = hooks->with_address;
  if (callback)
    thread_hooks.with_address = callback;
}

static inline int *
after_a_call (unsigned choice, int *base, long a, long b)
{
  escape (base);
  switch (choice)
    {
    case 0:
      return base + a;
    case 1:
      return base - a;
    case 2:
      return base + b;
    case 3:
      return base - b;
    case 4:
      return base + a * b;
    default:
      __builtin_unreachable ();
    }
}

long
across_switch (struct hooks *hooks, unsigned choice, int *base, long a, long b)
{
  return hooks->with_address (after_a_call (choice, base, a, b)) + 1;
}

long
reloaded_index (long a, long b)
{
  unsigned choice;
  escape (&choice);
  switch (choice)
    {
    case 0:
      return a + b;
    case 1:
      return a - b;
    case 2:
      return a * b;
    case 3:
      return a / b;
    case 4:
      return a % b;
    case 5:
      return a << b;
    default:
      return 0;
    }
}

long
threaded (void **labels, long a, long b)
{
  labels[0] = &&add;
  labels[1] = &&subtract;
  escape (labels);
  goto *labels[2];
add:
  return a + b;
subtract:
  return a - b;
}
