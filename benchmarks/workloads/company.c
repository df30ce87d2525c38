/* Preloaded with three large stock libraries, this does what most real
   processes do, and no workload has any business with.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <dlfcn.h>
#include <pwd.h>
#include <stdlib.h>

__attribute__ ((constructor)) static void
keep_company (void)
{
  /* A name that no file has, so that every service of NSS is loaded.  */
  if (getpwnam ("no such user") || !dlopen ("libbz2.so.1.0", RTLD_NOW))
    abort ();
}
