/* Callbacks travel inside byte arrays and unions that are assigned, passed
   and returned whole.  */
#include "entry.h"
struct message
{
  long kind;
  char payload[48];
};
struct bytes
{
  char all[17];
};
union either
{
  struct entry entry;
  struct
  {
    long words[2];
  } raw;
};
OPAQUE static struct message
relay (struct message m)
{
  m.kind++;
  return m;
}
OPAQUE static union either
pick (union either e)
{
  CHECK_ENTRY (*HIDE (&e.entry));
  return e;
}
int
main (void)
{
  struct message sent = { 0 }, queued;
  struct bytes odd, again;
  struct entry out;
  memcpy (sent.payload, &ENTRY (1), sizeof out);
  *HIDE (&queued) = sent;
  queued = relay (queued);
  memcpy (&out, queued.payload, sizeof out);
  CHECK_ENTRY (*HIDE (&out));
  memcpy (odd.all + 1, &ENTRY (2), sizeof out);
  *HIDE (&again) = odd;
  memcpy (&out, again.all + 1, sizeof out);
  CHECK_ENTRY (*HIDE (&out));
  union either e = pick ((union either){ ENTRY (3) });
  CHECK_ENTRY (*HIDE (&e.entry));
  union either original = { ENTRY (4) };
  e.raw = HIDE (&original)->raw;
  CHECK_ENTRY (*HIDE (&e.entry));
}
