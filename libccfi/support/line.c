/* A line for the user.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/line.h"

#include "libccfi/support/filters.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>

enum
{
  LONGEST_NAME = 384
};

/* File names and options are the user's text: keep them on one line, and
   keep control codes from the terminal.  */
void
ccfi_add_bytes (struct ccfi_line *line, const char *text, size_t length)
{
  for (size_t i = 0; i < length && line->length < sizeof line->text - 1; i++)
    {
      bool control = (unsigned char)text[i] < ' ' || text[i] == 0x7f;
      line->text[line->length++] = (char)(control ? '?' : text[i]);
    }
}

void
ccfi_add (struct ccfi_line *line, const char *text)
{
  ccfi_add_bytes (line, text, strnlen (text, LONGEST_NAME));
}

size_t
ccfi_digit_count (uintptr_t number, unsigned base)
{
  size_t count = 1;
  for (uintptr_t rest = number / base; rest; rest /= base)
    count++;
  return count;
}

void
ccfi_write_digits (char *digits, uintptr_t number, unsigned base, size_t count)
{
  for (size_t i = count; i--; number /= base)
    digits[i] = "0123456789abcdef"[number % base];
}

void
ccfi_add_digits (struct ccfi_line *line, uintptr_t number, unsigned base,
		 size_t count)
{
  char digits[20];
  ccfi_write_digits (digits, number, base, count);
  ccfi_add_bytes (line, digits, count);
}

void
ccfi_add_number (struct ccfi_line *line, uintptr_t number, unsigned base)
{
  if (base == 16)
    ccfi_add (line, "0x");
  ccfi_add_digits (line, number, base, ccfi_digit_count (number, base));
}

void
ccfi_begin (struct ccfi_line *line, const char *text)
{
  line->length = 0;
  line->dying = false;
  ccfi_add (line, "ccfi: ");
  ccfi_add (line, text);
}

/* Whether the file's contents are in memory at SEGMENT.  Tools that rewrite a
   module can leave a header behind that points nowhere.  */
static bool
loaded_p (const Elf64_Phdr *segment, const Elf64_Phdr *headers, size_t count)
{
  for (const Elf64_Phdr *load = headers; load < headers + count; load++)
    if (load->p_type == PT_LOAD && (load->p_flags & PF_R)
	&& segment->p_vaddr >= load->p_vaddr
	&& segment->p_vaddr + segment->p_memsz
	       <= load->p_vaddr + load->p_filesz)
      return true;
  return false;
}

static const Elf64_Nhdr *
build_id_in (const Elf64_Phdr *segment, uintptr_t bias)
{
  const size_t slack = segment->p_align == 8 ? 7 : 3;
  for (size_t at = 0; at + sizeof (Elf64_Nhdr) <= segment->p_memsz;)
    {
      const Elf64_Nhdr *note = (const void *)(bias + segment->p_vaddr + at);
      at = ((at + sizeof *note + note->n_namesz + slack) & ~slack)
	   + note->n_descsz;
      if (at <= segment->p_memsz && note->n_type == NT_GNU_BUILD_ID
	  && note->n_namesz == sizeof ELF_NOTE_GNU && note->n_descsz
	  && memcmp (note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
	return note;
      at = (at + slack) & ~slack;
    }
  return NULL;
}

void
ccfi_add_build_id (struct ccfi_line *line, uintptr_t bias,
		   const Elf64_Phdr *headers, size_t header_count)
{
  const Elf64_Nhdr *note = NULL;
  for (size_t i = 0; i < header_count && !note; i++)
    if (headers[i].p_type == PT_NOTE
	&& loaded_p (&headers[i], headers, header_count))
      note = build_id_in (&headers[i], bias);
  if (!note)
    return;

  const uint8_t *bytes = (const uint8_t *)(note + 1) + sizeof ELF_NOTE_GNU;
  ccfi_add (line, " [build-id ");
  for (size_t i = 0; i < note->n_descsz; i++)
    ccfi_add_digits (line, bytes[i], 16, 2);
  ccfi_add (line, "]");
}

const char *
ccfi_program_path (void)
{
  if (*ccfi_state.program_path)
    return ccfi_state.program_path;
  const char *started_as = (const char *)getauxval (AT_EXECFN);
  return started_as ? started_as : "program";
}

static long
write_again_if_interrupted (long fd, const char *text, size_t size, bool dying)
{
  long written;
  do
    written = dying ? ccfi_syscall (SYS_write, fd, (long)text, (long)size)
		    : ccfi_try_syscall (SYS_write, fd, (long)text, (long)size);
  while (written == -EINTR);
  return written;
}

static uint64_t
set_of (int signal)
{
  return (uint64_t)1 << (signal - 1);
}

/* The program must not get the signal for a write of ours.  */
long
ccfi_write_unnoticed (long fd, const char *text, size_t size)
{
  uint64_t mask, set = set_of (SIGPIPE) | set_of (SIGXFSZ);
  long masked = ccfi_try_syscall6 (SYS_rt_sigprocmask, SIG_BLOCK, (long)&set,
				   (long)&mask, sizeof set, 0, 0);
  long written = write_again_if_interrupted (fd, text, size, false);
  if (written == -EPIPE || written == -EFBIG)
    {
      struct timespec no_time = { 0 };
      set = set_of (written == -EPIPE ? SIGPIPE : SIGXFSZ);
      ccfi_try_syscall6 (SYS_rt_sigtimedwait, (long)&set, 0, (long)&no_time,
			 sizeof set, 0, 0);
    }
  if (masked == 0)
    ccfi_try_syscall6 (SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0,
		       sizeof mask, 0, 0);
  return written;
}

/* A filter may be another thread's, so a process that is dying takes the risk.
 */
bool
ccfi_write_line (long fd, struct ccfi_line *line)
{
  size_t size = line->length + 1;
  line->text[line->length] = '\n';
  return (line->dying ? write_again_if_interrupted (fd, line->text, size, true)
		      : ccfi_write_unnoticed (fd, line->text, size))
	 > 0;
}
