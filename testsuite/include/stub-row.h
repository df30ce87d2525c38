/* As in OpenGL's dispatcher: stubs with no symbol or unwind entry, which are
   found by their index.  Each returns that.  */
enum
{
  STUBS = 6,
  STUB_SIZE = 32
};
typedef int (*stub) (void);

#define DEFINE_ROW(getter)                                         \
  __attribute__ ((noinline)) stub getter (int offset)              \
  {                                                                \
    char *first;                                                   \
    __asm__ (".pushsection stubs, \"ax\"; .balign 32; 1:"          \
	     ".irp index, 0, 1, 2, 3, 4, 5; .balign 32, 0x90;"     \
	     "endbr64; .nops 12; mov $\\index, %%eax; ret; .endr;" \
	     ".popsection; lea 1b(%%rip), %0"                      \
	     : "=r"(first));                                       \
    return (stub)(first + offset);                                 \
  }

stub own_stub (int offset), stock_stub (int offset);
