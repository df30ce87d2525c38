/* clang-format off */
/* Only GCC can parse this.  */
int variable __attribute__ ((no_ccfi)); /* { dg-error "applies only to functions" } */
void function (void) __attribute__ ((ccfi_loose)); /* { dg-error "applies only to types, fields and variables" } */
typedef struct { int a, b; } pair __attribute__ ((ccfi_protected)); /* { dg-error "the definitions of structures" } */
_Atomic int count __attribute__ ((ccfi_protected)); /* { dg-error "none that is atomic" } */
void parameter (int n __attribute__ ((ccfi_protected))); /* { dg-error "applies only to variables, fields" } */
int data __attribute__ ((ccfi_guarded)); /* { dg-error "applies only to functions" } */
