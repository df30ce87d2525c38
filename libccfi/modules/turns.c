/* Taking turns at the modules that dlopen has loaded.

   A thread that we wait for may be stopped, lost to fork or longjmp, or itself
   waiting for us.  So a check waits briefly, and once: after that, checks do
   not wait until something has moved.  All this state is writable, and forging
   it can only delay or crash the program.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/turns.h"

#include "libccfi/support/probes.h"

enum
{
  NAP_IN_NANOSECONDS = 200000,
  NAPS_OF_A_CHECK = 1000,
  NAPS_BEFORE_FORCE = 10000
};

static uintptr_t holder;

/* Those who are in dlclose or ccfi_turn_take, and the last to enter dlclose.
 */
static unsigned privileged;
static uintptr_t closer;

static bool overdue;

#define GET(variable) __atomic_load_n (&(variable), __ATOMIC_SEQ_CST)
#define SET(variable, value) \
  __atomic_store_n (&(variable), value, __ATOMIC_SEQ_CST)

static uintptr_t
this_thread (void)
{
  return (uintptr_t)__builtin_thread_pointer ();
}

static void
nap (void)
{
  static const struct timespec length = { .tv_nsec = NAP_IN_NANOSECONDS };
  static const uint32_t zero;
  ccfi_syscall6 (SYS_futex, (long)&zero, FUTEX_WAIT_PRIVATE, 0, (long)&length,
		 0, 0);
}

static bool
try_to_take (void)
{
  return __sync_bool_compare_and_swap (&holder, 0, this_thread ());
}

static void
count_privileged (int change)
{
  __atomic_add_fetch (&privileged, change, __ATOMIC_SEQ_CST);
}

void
ccfi_turn_take (void)
{
  count_privileged (1);
  for (int i = 0; i < NAPS_BEFORE_FORCE && !try_to_take (); i++)
    nap ();
  SET (holder, this_thread ());
  SET (overdue, false);
  count_privileged (-1);
}

void
ccfi_turn_end (void)
{
  SET (holder, 0);
}

static bool
must_give_way_p (void)
{
  return GET (privileged) && GET (closer) != this_thread () && !GET (overdue);
}

static bool
ask (bool gives_way)
{
  for (int i = 0; i < NAPS_OF_A_CHECK; i++)
    {
      if (try_to_take ())
	{
	  if (!gives_way || !must_give_way_p ())
	    return true;
	  ccfi_turn_end ();
	}
      /* A signal handler cannot wait for the code that it has interrupted.  */
      else if (GET (holder) == this_thread () || GET (overdue))
	return false;
      nap ();
    }
  SET (overdue, true);
  return try_to_take ();
}

bool
ccfi_turn_ask (void)
{
  return ask (false);
}

bool
ccfi_turn_ask_between_closings (void)
{
  return ask (true);
}

void
ccfi_closing_begins (void)
{
  count_privileged (1);
  SET (closer, this_thread ());
  ccfi_turn_take ();
  ccfi_turn_end ();
}

void
ccfi_closing_ends (void)
{
  SET (closer, 0);
  count_privileged (-1);
}
