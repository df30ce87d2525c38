/* Lays out libccfi.so so that a process has few of its pages in memory.  The
   kernel maps 64 KiB around each page of code that is touched, but only within
   a segment.  So the code that many programs never run has two of its own, on
   either side of its constants and the unwind tables, which are spared too.

   The whole must span less than 2 MiB.  Linux aligns a larger library to that,
   which takes nine random bits from its address, and from libc's below it.
   SPDX-License-Identifier: MIT  */

SECTIONS
{
  .text.features ALIGN (CONSTANT (MAXPAGESIZE)) :
  {
    *(.text.unlikely)
    *evidence/exposure.o (.text)
    *modules/digest.o (.text)
    *modules/search.o (.text)
    *modules/turns.o (.text)
    *slots/constants.o (.text)
    *slots/primitives.o (.text)
    *slots/swap.o (.text)
    *slots/unbind.o (.text)
    *sysv/jumps.o (.text)
    *sysv/secrets/*.o (.text)
    *sysv/signal-trampoline.o (.text)
    *wrappers/foreign-sort.o (.text)
    *wrappers/sandbox.o (.text)
    *wrappers/saved-tags.o (.text)
    *wrappers/signal-return.o (.text)
  }
  .rodata.features ALIGN (CONSTANT (MAXPAGESIZE)) :
  {
    *sysv/secrets/*.o (.rodata*)
    *(.rodata.cancelled.*)
    *evidence/exposure.o (.rodata*)
    *report/*.o (.rodata*)
    *support/syslog.o (.rodata*)
  }
  .ccfi.landmarks : { *(.ccfi.landmarks) }
}
INSERT BEFORE .eh_frame_hdr;

SECTIONS
{
  .text.diagnostics ALIGN (CONSTANT (MAXPAGESIZE)) :
  {
    *entries/counting.o (.text)
    *entries/failure-entries.o (.text)
    *entries/observers.o (.text)
    *report/report.o (.text)
    *report/sites.o (.text)
    *report/stats.o (.text)
    *slots/diagnosis.o (.text)
    *slots/strength.o (.text)
    *support/catcher.o (.text)
    *support/glob.o (.text)
    *support/json.o (.text)
    *support/line.o (.text)
    *support/syslog.o (.text)
    *sysv/stepping.o (.text)
  }
}
INSERT AFTER .eh_frame;

/* The small variables would else lie between the large and sparse ones.  */
SECTIONS
{
  .bss.sorted :
  {
    *(SORT_BY_ALIGNMENT (.bss.*))
  }
}
INSERT AFTER .bss;
