/* { dg-options "-O2 -mavx -mxsave -fplugin-arg-ccfi-abi=pinned" } */
/* Only GCC can parse this.  */
void
clobber (void)
{
  __asm__ volatile (
      ""
      :
      :
      : "xmm7"); /* { dg-message "error: .*xmm7.*keeps the key" } */
}

void
text (void)
{
  __asm__ ("vpxor %YMM15, %ymm0, %ymm0"); /* { dg-message "error: .*ymm15" } */
}

void
variable (double x)
{
  register double y __asm__ ("xmm9") = x; /* { dg-message "error: .*xmm9" } */
  __asm__ volatile ("" : : "x"(y));	  /* { dg-message "error: .*xmm9" } */
}

void
wholesale (void *area)
{
  __builtin_ia32_vzeroall (); /* { dg-message "error: " } */
  __builtin_ia32_fxsave (
      area); /* { dg-message "error: .*fxsave.*would save" } */
  __builtin_ia32_xrstor (area, 3); /* { dg-message "error: .*xrstor" } */
  __asm__ ("xsavec64 (%rdi)");	   /* { dg-message "error: .*xsavec64" } */
}

void
harmless (void)
{
  __asm__ ("pxor %xmm4, %xmm1 # not xmm5\n"
	   "vzeroupper; /* nor xmm6 */ lea my_xmm7_table(%rip), %r11");
}
/* { dg-prune-output "note: use xmm0 to xmm4" } */
