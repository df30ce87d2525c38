/* Starts beside GTK and all that it needs, and calls a function that stock
   code has stored, so that the runtime must look for evidence.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stddef.h>

/* The start of GLib's GSourceFuncs.  */
extern struct source_functions
{
  int (*prepare) (void *source, int *timeout);
  int (*check) (void *source);
} g_idle_funcs;

int
main (void)
{
  return !g_idle_funcs.check (NULL);
}
