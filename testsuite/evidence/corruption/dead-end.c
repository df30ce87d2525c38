/* TARGET is checked on one path, and comes from the stack on another that
   leads past a call to CALLEE.  It is assembly, since the layout matters.  */
#ifndef CALLEE
#define CALLEE "abort"
#define TARGET "%r8"
#endif

asm (".text\n"
     ".type past_a_call, @function\n"
     "past_a_call:\n"
     "mov 8(%rsp), " TARGET "\n"
     "js 1f\n"
     "call *__ccfi_callable@GOTPCREL(%rip)\n"
     "mov %rax, " TARGET "\n"
     "jmp 2f\n"
     "1: call " CALLEE "\n"
     "2: call *" TARGET "\n"
     "ud2\n");

/* This gets the object its note.  */
void
hardened (void)
{
}
