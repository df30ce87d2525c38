/* Functions in parameters, the types of generators, and a sort of records.
   Needs: gsl */
#define HAVE_INLINE
#include "common.h"
#include "entry.h"
#include <gsl/gsl_errno.h>
#include <gsl/gsl_heapsort.h>
#include <gsl/gsl_rng.h>
#include <gsl/gsl_roots.h>

static int errors;

static void
count (UNUSED const char *reason, UNUSED const char *file, UNUSED int line,
       UNUSED int code)
{
  errors++;
}

static double
line (double x, void *entry)
{
  return x - ((struct entry *)entry)->run (1);
}

static int
by_result (const struct entry *a, const struct entry *b)
{
  return a->run (a->key) - b->run (b->key);
}

int
main (void)
{
  gsl_set_error_handler (count);
  gsl_set_error_handler (NULL) ("reason", __FILE__, 0, GSL_EDOM);
  CHECK (errors == 1);

  gsl_rng *first = gsl_rng_alloc (gsl_rng_taus);
  gsl_rng *second = gsl_rng_clone (first);
  gsl_rng_type type = *second->type;
  CHECK (gsl_rng_get (first) == type.get (second->state));
  gsl_rng_free (first);
  gsl_rng_free (second);

  gsl_function function = { line, &ENTRY (1) };
  gsl_root_fsolver *solver = gsl_root_fsolver_alloc (gsl_root_fsolver_brent);
  gsl_root_fsolver_set (solver, &function, 0, 4);
  solver->type->iterate (solver->state, solver->function, &solver->root,
			 &solver->x_lower, &solver->x_upper);
  CHECK (solver->root == 3 && GSL_FN_EVAL (solver->function, 4) == 1);
  gsl_root_fsolver_free (solver);

  struct entry entries[16];
  for (int i = 0; i < 16; i++)
    entries[i] = ENTRY (i * 7 % 16);
  gsl_heapsort (entries, 16, sizeof *entries, (gsl_comparison_fn_t)by_result);
  for (int i = 1; i < 16; i++)
    {
      CHECK_ENTRY (entries[i]);
      CHECK (by_result (&entries[i - 1], &entries[i]) <= 0);
    }
}
