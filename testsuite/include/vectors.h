/* The vector registers that carry no argument and that a program may name.  */
#ifndef VECTORS_H
#define VECTORS_H
#ifdef __CCFI_PINNED__
#define SPARE_VECTORS "xmm4"
#define LAST_VECTOR "xmm4"
#else
#define SPARE_VECTORS                                                        \
  "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", \
      "xmm13", "xmm14", "xmm15"
#define LAST_VECTOR "xmm15"
#endif
#endif
