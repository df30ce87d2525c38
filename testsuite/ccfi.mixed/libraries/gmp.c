/* Allocators that come back through out-parameters, and tables of operations.
   Needs: gmp */
#include "common.h"
#include <gmp.h>

struct heap
{
  void *(*allocate) (size_t);
  void *(*resize) (void *, size_t, size_t);
  void (*release) (void *, size_t);
};
struct step
{
  void (*apply) (mpz_ptr, mpz_srcptr, mpz_srcptr);
};

static struct heap inherited;
static int releases;

static void
release (void *block, size_t size)
{
  releases++;
  inherited.release (block, size);
}

OPAQUE static void
get_release (void *result)
{
  mp_get_memory_functions (NULL, NULL, result);
}

int
main (void)
{
  mp_get_memory_functions (&inherited.allocate, &inherited.resize,
			   &inherited.release);
  mp_set_memory_functions (inherited.allocate, inherited.resize, release);

  struct step *steps = inherited.allocate (2 * sizeof *steps);
  steps[0].apply = mpz_add;
  steps[1].apply = mpz_mul;
  mpz_t number;
  mpz_init_set_ui (number, 3);
  steps = inherited.resize (steps, 2 * sizeof *steps, 1 << 18);
  for (int i = 0; i < 2; i++)
    steps[i].apply (number, number, number);
  inherited.release (steps, 1 << 18);
  char *text = mpz_get_str (NULL, 10, number);
  CHECK (strcmp (text, "36") == 0);

  void (*current) (void *, size_t);
  get_release (&current);
  releases = 0;
  current (text, 3);
  mpz_clear (number);
  CHECK (releases == 2);
}
