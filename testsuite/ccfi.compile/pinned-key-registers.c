/* clang-format off */
/* { dg-options "-O2 -mavx -mxsave -fplugin-arg-ccfi-abi=pinned" } */
/* Only GCC can parse this.  */
void
offend (double x, void *area)
{
  __asm__ ("pxor %xmm4, %xmm1 # not xmm5\n"
	   "vzeroupper; /* nor xmm6 */ lea my_xmm7_table(%rip), %r11");
  __asm__ volatile ("" : : : "xmm7"); /* { dg-message "error: this code uses .xmm7., but .abi=pinned. keeps the key" } */
  __asm__ ("vpxor %YMM15, %ymm0, %ymm0"); /* { dg-message "error: this code uses .ymm15" } */
  register double y __asm__ ("xmm9") = x; /* { dg-message "error: this code uses .xmm9" } */
  __asm__ volatile ("" : : "x"(y)); /* { dg-message "error: this code uses .xmm9" } */
  __builtin_ia32_vzeroall (); /* { dg-message "error: this code uses .xmm" } */
  __builtin_ia32_fxsave (area); /* { dg-message "error: .fxsave. would save" } */
  __builtin_ia32_xrstor (area, 3); /* { dg-message "error: .xrstor" } */
  __asm__ ("xsavec64 (%rdi)"); /* { dg-message "error: .xsavec64" } */
}
/* { dg-message "note: use xmm0 to xmm4" "any line" } */
