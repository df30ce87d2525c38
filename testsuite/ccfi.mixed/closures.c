/* libffi makes code at run time, and calls hardened functions.  */
#include "strict.h"
#include <ffi.h>
static void
add_bias (ffi_cif *cif, void *result, void **arguments, void *bias)
{
  (void)cif;
  *(ffi_sarg *)result = *(int *)arguments[0] + *(int *)bias;
}
int
main (int argc, char **argv)
{
  (void)argv;
  ffi_cif cif;
  ffi_type *parameters[] = { &ffi_type_sint };
  struct ops o;
  int bias = 10;
  ffi_arg result;
  ffi_closure *closure = ffi_closure_alloc (sizeof *closure, (void **)&o.run);
  CHECK (ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 1, &ffi_type_sint, parameters)
	 == FFI_OK);
  CHECK (ffi_prep_closure_loc (closure, &cif, add_bias, &bias, (void *)o.run)
	 == FFI_OK);
  CHECK (HIDE (&o)->run (1) == 11 && closure->fun == add_bias);
  ffi_call (&cif, FFI_FN (wanted), &result, (void *[]){ &bias });
  CHECK (result == 11);
  ffi_closure_free (closure);
  return use_own_type (argc);
}
