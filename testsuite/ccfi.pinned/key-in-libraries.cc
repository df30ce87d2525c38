/* The libraries neither change the key nor store it.  */
/* { dg-options "-Wl,--no-as-needed -latomic" } */
#include "pinned-key.h"
#include <atomic>
#include <cmath>
#include <complex>
#include <cwchar>
#include <iconv.h>
#include <pwd.h>
#include <sstream>
#include <stdexcept>
#include <sys/random.h>
#include <thread>

static void
strings (size_t size)
{
  std::string a (size, 'a'), b (2 * size + 64, 'A');
  char *from = HIDE (a.data ()), *to = HIDE (b.data ());
  CHECK (strncasecmp (from, to, size) == 0 && !strchr (from, 'x')
	 && strrchr (from, 'a') == from + size - 1 && !strstr (from, "ab"));
  CHECK (strlen (strncat (strncpy (to, from, size + 1), from, size))
	 == 2 * size);
  memmove (to + 1, to, size);
  CHECK (memcmp (to, from, size) == 0 && strcmp (to, from) > 0
	 && !memchr (to, 'x', size));
  std::wstring wide (size, L'w');
  CHECK (wcslen (HIDE (wide.data ())) == size && !wcsrchr (wide.data (), 1));
}

struct wide_value
{
  long parts[4];
};

int
main ()
{
  for (size_t size = 1; size < 300000; size = size * 3 / 2 + 1)
    strings (size);

  char bytes[256];
  CHECK (getrandom (bytes, sizeof bytes, 0) == sizeof bytes);
  arc4random_buf (bytes, sizeof bytes);

  volatile double x = 0.75;
  std::complex<double> z (x, 2);
  CHECK (std::abs (std::exp (std::log (z)) / z - 1.0) < 1e-9);
  CHECK (std::abs (std::tgamma (x + 1) - x * std::tgamma (x)) < 1e-9);

  std::ostringstream text;
  try
    {
      throw std::runtime_error ("thrown");
    }
  catch (const std::exception &error)
    {
      text << error.what () << x;
    }
  CHECK (text.str () == "thrown0.75");

  std::atomic<wide_value> shared{ { { 1, 2, 3, 4 } } };
  std::thread ([&] {
    CHECK (key_intact () && shared.load ().parts[3] == 4);
  }).join ();
  CHECK (getpwuid (0));
  CHECK (key_intact () && key_words_in_memory () == 0);
}
