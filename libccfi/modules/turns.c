/* How checks keep out of the way of dlopen and dlclose.

   A thread that we wait for may be stopped, lost to fork or longjmp, or itself
   waiting for us.  So each wait ends, and a check's ends soon.  All this state
   is writable, and forging it can only delay or stop the program.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/turns.h"

#include "libccfi/support/probes.h"

enum
{
  NAP_IN_NANOSECONDS = 200000,
  NAPS_OF_A_CHECK = 1000,
  NAPS_OF_THE_LOADER = 10000
};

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

static uintptr_t holder;

/* Whether a check has waited in vain for this holder.  */
static bool overdue;

static bool
try_to_take (void)
{
  return __sync_bool_compare_and_swap (&holder, 0, this_thread ());
}

void
ccfi_turn_take (void)
{
  for (int i = 0; i < NAPS_OF_THE_LOADER && !try_to_take (); i++)
    nap ();
  SET (holder, this_thread ());
}

bool
ccfi_turn_ask (void)
{
  for (int i = 0; i < NAPS_OF_A_CHECK; i++)
    {
      if (try_to_take ())
	return true;
      /* A signal handler cannot wait for the code that it has interrupted.  */
      if (GET (holder) == this_thread () || GET (overdue))
	return false;
      nap ();
    }
  SET (overdue, true);
  return false;
}

void
ccfi_turn_end (void)
{
  SET (overdue, false);
  SET (holder, 0);
}

bool
ccfi_readers_join (struct ccfi_readers *readers,
		   bool (*loaded_p) (const void *), const void *module)
{
  for (int i = 0;; i++)
    {
      __atomic_add_fetch (&readers->count, 1, __ATOMIC_SEQ_CST);
      uintptr_t dismisser = GET (readers->dismisser);
      if (!dismisser)
	return true;
      /* After exit's destructors a module stays.  */
      bool loaded = loaded_p (module);
      if (loaded && (dismisser == this_thread () || i == NAPS_OF_A_CHECK))
	return true;
      ccfi_readers_leave (readers);
      if (!loaded)
	return false;
      nap ();
    }
}

void
ccfi_readers_leave (struct ccfi_readers *readers)
{
  __atomic_sub_fetch (&readers->count, 1, __ATOMIC_SEQ_CST);
}

void
ccfi_readers_admit (struct ccfi_readers *readers)
{
  SET (readers->dismisser, 0);
}

void
ccfi_readers_dismiss (struct ccfi_readers *readers)
{
  SET (readers->dismisser, this_thread ());
  for (int i = 0; i < NAPS_OF_THE_LOADER && GET (readers->count); i++)
    nap ();
}
