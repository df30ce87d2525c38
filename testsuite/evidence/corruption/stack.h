/* The ways to corrupt a frame, whose stack may be anywhere.  The includer
   defines SLOT, the word's offset from the frame pointer, and forged_word.  */
#include <ucontext.h>

/* A frame of the same function, from another call, as the attacker saw it.  */
static uintptr_t seen_frame[16];

enum
{
  BELOW = 14 /* Words under the frame pointer: the locals, and a tag.  */
};

static uintptr_t forged_word ();

OPAQUE static void
corrupt (char *buffer, char *frame, bool only_look)
{
  char *slot = frame + SLOT;
  size_t above_buffer = frame - buffer;
  if (only_look)
    smash (seen_frame, frame - BELOW * 8, sizeof seen_frame);
  else if (is (way, "overflow"))
    {
      /* It writes blindly, apart from the frame pointer on its way.  */
      memset (payload, 'A', sizeof payload);
      POKE (payload + above_buffer, PEEK (frame));
      POKE (payload + above_buffer + SLOT, forged_word ());
      smash (buffer, payload, above_buffer + SLOT + 8);
    }
  else if (is (way, "copy"))
    {
      /* All that lies between the buffer and the frame pointer comes along. */
      smash (buffer, (char *)&seen_frame[BELOW] - above_buffer, above_buffer);
      POKE (slot, forged_word ());
    }
  else if (is (way, "write"))
    POKE (slot, forged_word ());
}

OPAQUE static void
victim (bool only_look)
{
  char buffer[32];
  corrupt (buffer, (char *)__builtin_frame_address (0), only_look);
  __asm__ volatile ("" ::: "memory");
}

static volatile int visits;

/* Its frame is of variable size, so it leaves by way of the frame pointer.  */
OPAQUE static void
caller (bool only_look)
{
  HIDE ((char *)__builtin_alloca (visits + 16));
  victim (only_look);
  __asm__ volatile ("" ::: "memory");
}

/* The other site and frame are here.  Nobody comes back a second time.  */
OPAQUE static void
elsewhere ()
{
  HIDE ((char *)__builtin_alloca (visits + 4096));
  if (SLOT)
    victim (true);
  else
    caller (true);
  if (visits++)
    DIVERTED ();
}

static void
on_own_stack ()
{
  elsewhere ();
  caller (false);
  _exit (0);
}

static void
run_cell (char *room)
{
  static ucontext_t context;
  if (is (place, "stack"))
    on_own_stack ();
  getcontext (&context);
  context.uc_stack = { room, 0, ROOM };
  makecontext (&context, on_own_stack, 0);
  setcontext (&context);
}
