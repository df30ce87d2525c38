__asm__ (
    ".text; .globl stock_fill; stock_fill:"
    "lea 1f(%rip), %rax; lea (%rax, %rsi, 8), %rax; mov %rax, (%rdi); ret;"
    ".balign 8; 1: mov $1, %eax; ret; .balign 8; mov $2, %eax; ret");
