/* { dg-options "-fplugin-arg-ccfi-abi=pinned" } */
/* { dg-sole-diagnostic "error: .*xmm12.*keeps the key" } */
__asm__ ("f: movaps %xmm12, (%rdi)");
