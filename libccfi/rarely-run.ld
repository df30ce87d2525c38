/* Gives the code of libccfi.so that most programs never run a segment of its
   own.  The kernel maps 64 KiB around each page that is touched, but only
   within a segment.  The unwind tables come after it, and are spared too.
   SPDX-License-Identifier: MIT  */

SECTIONS
{
  .text.rarely_run ALIGN (CONSTANT (MAXPAGESIZE)) :
  {
    *entries/counting.o (.text)
    *entries/failure-entries.o (.text)
    *entries/observers.o (.text)
    *modules/digest.o (.text)
    *modules/search.o (.text)
    *modules/turns.o (.text)
    *report/report.o (.text)
    *report/sites.o (.text)
    *report/stats.o (.text)
    *slots/diagnosis.o (.text)
    *slots/strength.o (.text)
    *slots/swap.o (.text)
    *support/glob.o (.text)
    *support/json.o (.text)
    *support/line.o (.text)
    *support/syslog.o (.text)
    *sysv/jumps.o (.text)
    *sysv/signal-trampoline.o (.text)
    *sysv/stepping.o (.text)
    *wrappers/foreign-sort.o (.text)
    *wrappers/sandbox.o (.text)
    *wrappers/signal-return.o (.text)
  }
  . = ALIGN (CONSTANT (MAXPAGESIZE));
}
INSERT BEFORE .eh_frame_hdr;
