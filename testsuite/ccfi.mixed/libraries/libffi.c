/* Function pointers as the arguments and results of foreign calls.
   Needs: libffi */
#include "common.h"
#include "entry.h"
#include <ffi.h>

typedef int function (int);

OPAQUE static function *
choose (function *even, int key)
{
  return key & 1 ? thrice : even;
}

OPAQUE static struct entry
next (struct entry entry)
{
  CHECK_ENTRY (entry);
  return ENTRY (entry.key + 1);
}

static void
apply (UNUSED ffi_cif *cif, void *result, void **arguments, void *outer)
{
  function *inner = *(function **)arguments[0];
  *(ffi_sarg *)result = ((function *)outer) (inner (*(int *)arguments[1]));
}

int
main (void)
{
  ffi_cif cif;
  ffi_type *types[] = { &ffi_type_pointer, &ffi_type_sint };
  function *given = twice, *chosen = NULL;
  int key = 1;
  void *arguments[] = { &given, &key };
  CHECK (ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 2, &ffi_type_pointer, types)
	 == FFI_OK);
  ffi_call (&cif, FFI_FN (choose), &chosen, arguments);
  CHECK (chosen (1) == 3);

  int (*code) (function *, int);
  ffi_closure *closure = ffi_closure_alloc (sizeof *closure, (void **)&code);
  ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 2, &ffi_type_sint, types);
  CHECK (
      ffi_prep_closure_loc (closure, &cif, apply, (void *)thrice, (void *)code)
      == FFI_OK);
  CHECK (code (twice, 5) == 30);
  ffi_sarg result;
  closure->fun (closure->cif, &result, arguments, closure->user_data);
  CHECK (result == 6);
  ffi_closure_free (closure);

  ffi_type *fields[] = { &ffi_type_sint, &ffi_type_pointer, NULL };
  ffi_type record = { .type = FFI_TYPE_STRUCT, .elements = fields };
  struct entry in = ENTRY (2), out = { 0, NULL };
  types[0] = &record;
  ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 1, &record, types);
  ffi_call (&cif, FFI_FN (next), &out, (void *[]){ &in });
  CHECK (out.key == 3);
  CHECK_ENTRY (out);
}
