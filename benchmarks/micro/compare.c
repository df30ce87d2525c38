/* compare [--cpu] RUNS FIRST SECOND [ARGUMENT...]: run two programs in turn,
   and print the median time and peak resident memory of each, with their
   ratios.  The time is the wall's, or the processor's.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum
{
  MOST_RUNS = 2001
};

static double milliseconds[2][MOST_RUNS];
static double kibibytes[2][MOST_RUNS];
static bool cpu_time;

static double
in_milliseconds (struct timeval time)
{
  return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

static double
now (void)
{
  struct timespec time;
  clock_gettime (CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void
measure (char **command, double *time, double *memory)
{
  double start = now ();
  if (fork () == 0)
    {
      close (STDOUT_FILENO);
      open ("/dev/null", O_WRONLY);
      execv (command[0], command);
      _exit (127);
    }
  int status;
  struct rusage usage;
  if (wait4 (-1, &status, 0, &usage) < 0 || status != 0)
    errx (1, "%s failed", command[0]);
  *time = cpu_time ? in_milliseconds (usage.ru_utime)
			 + in_milliseconds (usage.ru_stime)
		   : now () - start;
  *memory = (double)usage.ru_maxrss;
}

static int
ascending (const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b)
	 - (*(const double *)a < *(const double *)b);
}

static double
median (double *values, long count)
{
  qsort (values, count, sizeof *values, ascending);
  return values[count / 2];
}

int
main (int argc, char **argv)
{
  cpu_time = argc > 1 && strcmp (argv[1], "--cpu") == 0;
  argc -= cpu_time;
  argv += cpu_time;
  long runs = argc > 3 ? strtol (argv[1], NULL, 10) : 0;
  if (runs < 1 || runs > MOST_RUNS)
    errx (2, "usage: compare [--cpu] RUNS FIRST SECOND [ARGUMENT...]");

  char *programs[] = { argv[2], argv[3] };
  for (long run = 0; run < runs; run++)
    for (int which = 0; which < 2; which++)
      {
	argv[3] = programs[which];
	measure (argv + 3, &milliseconds[which][run], &kibibytes[which][run]);
      }

  double time[]
      = { median (milliseconds[0], runs), median (milliseconds[1], runs) };
  double memory[]
      = { median (kibibytes[0], runs), median (kibibytes[1], runs) };
  printf ("%10.2f %10.2f %7.2f %10.0f %10.0f %7.2f\n", time[0], time[1],
	  time[1] / time[0], memory[0], memory[1], memory[1] / memory[0]);
  return 0;
}
