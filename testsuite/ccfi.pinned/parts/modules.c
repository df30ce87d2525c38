#include "pinned-key.h"
#include <errno.h>
#include <iconv.h>
#include <nss.h>
#include <pwd.h>

int
main (void)
{
  __nss_configure_lookup ("passwd", "stock files pinned");
  struct passwd *entry = getpwuid (0);
  CHECK (entry && strcmp (entry->pw_name, "root") == 0);
  entry = getpwuid (987654);
  CHECK (entry && strcmp (entry->pw_name, "pinned") == 0);

  CHECK (iconv_open ("STOCK", "UTF-8") == (iconv_t)-1);
  iconv_t converter = iconv_open ("UTF-8", "ISO-8859-15");
  CHECK (converter != (iconv_t)-1);
  char euro[] = "\xa4", text[4] = "", *in = euro, *out = text;
  size_t in_left = 1, out_left = 3;
  CHECK (iconv (converter, &in, &in_left, &out, &out_left) == 0);
  CHECK (strcmp (text, "\xe2\x82\xac") == 0 && iconv_close (converter) == 0);
  CHECK (key_intact () && key_words_in_memory () == 0);
}
