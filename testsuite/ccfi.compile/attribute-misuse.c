/* clang-format off */
/* Only GCC can parse this.  */
int variable __attribute__ ((no_ccfi)); /* { dg-error "applies only to functions" } */
void function (void) __attribute__ ((ccfi_loose)); /* { dg-error "applies only to types, fields and variables" } */
struct pair { int a, b; } pair __attribute__ ((ccfi_protected)); /* { dg-error "scalars of up to 8 bytes" } */
struct bits { int flag : 1 __attribute__ ((ccfi_protected)); }; /* { dg-error "neither bit-fields" } */
void parameter (int n __attribute__ ((ccfi_protected))); /* { dg-error "applies only to variables and fields" } */
int data __attribute__ ((ccfi_guarded)); /* { dg-error "applies only to functions" } */
