/* Each type is exposed in its own way, or not at all.  */

#include <signal.h>
#include <unistd.h>

typedef void callback ();
struct filled
{
  callback *run;
};
struct shown
{
  callback *run;
  long mutable_part;
};
struct piped
{
  callback *run;
};
struct hidden
{
  callback *run;
};
struct in_part
{
  callback *run, *other;
};
struct shape
{
  virtual int
  sides ()
  {
    return 3;
  }
};
static callback *variable;

extern "C" void fill (filled *), look (const shown *),
    keep (const void *, long), get (callback **);

static void
nothing ()
{
}

int
main (int count, char **)
{
  static filled a;
  static shown b = { nothing, 0 };
  static piped c = { nothing };
  static hidden d = { nothing };
  static in_part e;
  static shape f;
  fill (&a);
  look (&b);
  get (&variable);
  get (&e.run);
  keep (&f, sizeof f);
  if (write (count, &c, sizeof c) < 0)
    d.run = a.run;
  d.run ();
  e.run ();
  variable ();
}
