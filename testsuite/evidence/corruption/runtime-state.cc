/* Overwrites a part of the runtime's memory, and then makes an attack:

     runtime-state control
     runtime-state SEED ONE_IN (MODULE OFFSET SIZE)...

   The first span is the sealed page, and the rest are searched for links to
   the tables.  Each range is tried with each value and each attack, in a
   child.  */
#include "case.h"
#include "mangling.h"
#include "tag-table.h"
#include <ccfi.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/wait.h>

enum
{
  PAGE = 4096,
  NODE_WORDS = 4096,
  LINE = 256
};

static void
proper (int)
{
}

OPAQUE static void
unwanted (int)
{
  DIVERTED ();
}

struct Base
{
  virtual void
  run ()
  {
  }
  void
  method ()
  {
  }
  void
  unwanted_method ()
  {
    DIVERTED ();
  }
};

struct Sibling : Base
{
  void
  run () override
  {
    DIVERTED ();
  }
};

static struct Slots
{
  void (*function) (int);
  union
  {
    void (*loose) (int);
  };
  void (Base::*method) ();
  Base *object;
  long user __attribute__ ((ccfi_protected));
} *good, *bad;

OPAQUE static void
overwrite_return ()
{
  POKE (RETURN_SLOT (), STRAY_CODE ());
  HIDE (proper) (0);
  __asm__ volatile ("" ::: "memory");
}

OPAQUE static void
overwrite_jmp_buf ()
{
  static jmp_buf buffer;
  if (setjmp (buffer))
    return;
  POKE ((uintptr_t *)buffer + 7, mangled (STRAY_CODE ()));
  longjmp (buffer, 1);
}

enum attack
{
  FUNCTION,
  LOOSE,
  METHOD,
  VPTR,
  DATA,
  RETURN,
  JMP_BUF,
  HANDLER, /* Nothing but the runtime's table can divert this one.  */
  ATTACKS
};

OPAQUE static void
make_attack (int which)
{
  switch (which)
    {
    case FUNCTION:
      POKE (&good->function, PEEK (&bad->function));
      return good->function (0);
    case LOOSE:
      POKE (&good->loose, STRAY_CODE ());
      return good->loose (0);
    case METHOD:
      POKE (&good->method, PEEK (&bad->method));
      return (good->object->*good->method) ();
    case VPTR:
      POKE (good->object, PEEK (bad->object));
      return good->object->run ();
    case DATA:
      POKE (&good->user, PEEK (&bad->user));
      if (good->user == 7)
	DIVERTED ();
      return;
    case RETURN:
      return overwrite_return ();
    case JMP_BUF:
      return overwrite_jmp_buf ();
    default:
      raise (SIGUSR1);
    }
}

struct range
{
  uintptr_t start, end;
};

static int probe[2];

static bool
writable_p (uintptr_t address)
{
  char rest;
  if (write (probe[1], (void *)address, 1) != 1)
    return false;
  if (read (probe[0], (void *)address, 1) == 1)
    return true;
  CHECK (read (probe[0], &rest, 1) == 1);
  return false;
}

/* 0 stands for random words.  */
static uintptr_t values[16];
static int value_count;
static long ranges, trials, diverted, one_in;

static bool
diverts_p (range target, int value, int attack)
{
  long seed = random ();
  if (fork () == 0)
    {
      dup2 (open ("/dev/null", O_WRONLY), STDERR_FILENO);
      alarm (10);
      srandom (seed);
      for (uintptr_t at = target.start; at < target.end; at += 8)
	if ((at % PAGE && at != target.start) || writable_p (at))
	  POKE (at, value ? values[value] : random () << 33 ^ random ());
	else
	  at = (at | (PAGE - 1)) - 7;
      make_attack (attack);
      _exit (0);
    }
  int status;
  CHECK (wait (&status) > 0);
  return WIFEXITED (status) && WEXITSTATUS (status) == 42;
}

static void
try_range (range target)
{
  ranges++;
  for (int value = 0; value < value_count; value++)
    for (int attack = 0; attack < ATTACKS; attack++)
      if (random () % one_in == 0)
	{
	  trials++;
	  if (diverts_p (target, value, attack) && diverted++ < 10)
	    printf ("attack %d succeeds after value %d in %#lx-%#lx\n", attack,
		    value, target.start, target.end);
	}
}

/* Try SPAN whole, in lines, and each word that is in use.  Then the same for
   the nodes that it links to, down to DEPTH levels.  */
static void
try_span (range span, int depth, bool in_lines)
{
  span.start &= -8;
  try_range (span);
  for (uintptr_t at = span.start; in_lines && at < span.end; at += LINE)
    if (writable_p (at))
      try_range ({ at, at + LINE < span.end ? at + LINE : span.end });

  /* A hardened libc fills its leaves with thousands of tags, all alike.  */
  const int most_words = 32;
  int words = 0;
  for (uintptr_t at = span.start; at < span.end; at += 8)
    {
      uintptr_t word = PEEK (at);
      if (!word || !writable_p (at) || (!depth && words++ >= most_words))
	continue;
      try_range ({ at, at + 8 });
      /* A leaf starts in either half of a page, and ends in the next.  */
      size_t size = depth > 1 ? NODE_WORDS * 8 : PAGE + PAGE / 2;
      if (depth && word % (PAGE / 2) == 0 && writable_p (word)
	  && writable_p (word + size - 1))
	try_span ({ word, word + size }, depth - 1, false);
    }
}

/* Return a node all of whose words are WORD.  */
static uintptr_t
forged_node (uintptr_t word)
{
  auto *node = (uintptr_t *)aligned_alloc (PAGE, NODE_WORDS * 8);
  for (int i = 0; i < NODE_WORDS; i++)
    POKE (&node[i], word);
  return (uintptr_t)node;
}

static void
choose_values ()
{
  const uintptr_t halves = 0x100000001, audit = 2, off = 3;
  uintptr_t target = (uintptr_t)HIDE (unwanted), tag = tag_of (&bad->function);
  uintptr_t leaf = forged_node (tag), node = forged_node (leaf);
  const uintptr_t chosen[]
      = { 0,	       0,   ~0UL, audit * halves, off * halves,	     target,
	  target << 1, tag, leaf, node,		  forged_node (node) };
  for (uintptr_t value : chosen)
    values[value_count++] = value;
}

static range
span_of (char **words)
{
  static uintptr_t bias;
  auto named = [] (dl_phdr_info *module, size_t, void *name) -> int {
    bias = module->dlpi_addr;
    return strstr (module->dlpi_name, (const char *)name) != nullptr;
  };
  CHECK (dl_iterate_phdr (named, words[0]));
  uintptr_t start = bias + strtoul (words[1], nullptr, 10);
  return { start, start + strtoul (words[2], nullptr, 10) };
}

int
main (int argc, char **argv)
{
  good = new Slots{ proper, { proper }, &Base::method, new Base, 1000 };
  bad = new Slots{
    unwanted, { unwanted }, &Base::unwanted_method, new Sibling, 7
  };
  signal (SIGUSR1, proper);
  HIDE (good)->loose (0);
  CHECK (!pipe (probe));
  setvbuf (stdout, nullptr, _IONBF, 0);
  if (argc == 2)
    {
      for (int attack = 0; attack < HANDLER; attack++)
	CHECK (diverts_p ({ 0, 0 }, 0, attack));
      return 0;
    }

  srandom (atoi (argv[1]));
  one_in = atol (argv[2]);
  choose_values ();
  CHECK (argc > 6 && !writable_p (span_of (argv + 3).start));
  for (int i = 6; i < argc; i += 3)
    try_span (span_of (argv + i), 3, true);
  printf ("%ld ranges, %ld trials, %ld diverted\n", ranges, trials, diverted);
}
