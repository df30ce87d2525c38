/* The tracer's options, libccfi's requests, and the findings.

     --findings=DIRECTORY    Each process writes a file there.
     --global=NAME=          That secret variable is derived, not labelled.
     --alloc=NAME=           Likewise the secret blocks of that function.
     --public=NAME=MASK      See struct function.

   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tracer.h"

#include <pub_tool_libcproc.h>
#include <pub_tool_options.h>
#include <pub_tool_vki.h>
#include <pub_tool_xarray.h>

/* As in libccfi/support/valgrind.h.  */
enum request
{
  STACKS = 0x43460000,
  VARIABLE,
  BLOCK,
  FREED_BLOCK
};

struct variable
{
  struct variable *next;
  const HChar *name, *module;
  const struct context *writer;
};

static const HChar *directory;
static XArray *options;
static struct variable *variables;

static Bool
starts_with_p (const HChar *text, const HChar *start)
{
  return VG_ (strncmp) (text, start, VG_ (strlen) (start)) == 0;
}

static Bool
take_option (const HChar *option)
{
  if (starts_with_p (option, "--findings="))
    directory = VG_ (strchr) (option, '=') + 1;
  else
    VG_ (addToXA) (options, (const void *)&option);
  return True;
}

/* GCC adds a suffix to the symbol of a copy, and of a static local.  */
const HChar *
option_for (const HChar *kind, const HChar *name)
{
  SizeT length = VG_ (strcspn) (name, ".");
  for (Word i = 0; i < VG_ (sizeXA) (options); i++)
    {
      const HChar *option = *(const HChar **)VG_ (indexXA) (options, i);
      if (!starts_with_p (option, kind))
	continue;
      option += VG_ (strlen) (kind);
      if (VG_ (strncmp) (option, name, length) == 0 && option[length] == '=')
	return option + length + 1;
    }
  return NULL;
}

static Bool
derived_variable_p (Addr address)
{
  const HChar *name;
  PtrdiffT offset;
  return VG_ (get_datasym_and_offset) (VG_ (current_DiEpoch) (), address,
				       &name, &offset)
	 && option_for ("--global=", name);
}

static Bool
take_request (ThreadId thread, UWord *words, UWord *answer)
{
  (void)thread;
  *answer = 0;
  Addr start = words[1];
  SizeT size = words[2];
  if (words[0] == STACKS)
    gate_stacks = start, gate_stacks_size = size;
  else if (words[0] == VARIABLE)
    set_standing (start, size,
		  derived_variable_p (start) ? SECRET : SECRET | LABELLED);
  else if (words[0] == BLOCK)
    set_standing (start, size,
		  making_derived_block_p () ? SECRET : SECRET | LABELLED);
  else if (words[0] == FREED_BLOCK)
    forget (start, size);
  else
    return False;
  return True;
}

void
note_variable (const HChar *name, const HChar *module,
	       const struct context *writer)
{
  for (struct variable *each = variables; each; each = each->next)
    if (VG_ (strcmp) (each->name, name) == 0)
      return;
  struct variable *fresh = VG_ (malloc) ("variable", sizeof *fresh);
  *fresh = (struct variable){ variables, VG_ (strdup) ("name", name),
			      VG_ (strdup) ("module", module), writer };
  variables = fresh;
}

static UInt
number_of (const struct context *context)
{
  return context ? context->number : 0;
}

/* Return the next in an order where parents come first, or null.  */
static const struct context *
following (const struct context *context)
{
  if (context->first_child)
    return context->first_child;
  while (context && !context->sibling)
    context = context->parent;
  return context ? context->sibling : NULL;
}

/* A path may have any byte but null, so that ends each line.  */
static void
write_findings (Int status)
{
  (void)status;
  HChar *path = VG_ (malloc) ("path", VG_ (strlen) (directory) + 40);
  VG_ (sprintf) (path, "%s/%d.found", directory, VG_ (getpid) ());
  VgFile *file = VG_ (fopen) (path, VKI_O_CREAT | VKI_O_WRONLY | VKI_O_TRUNC,
			      VKI_S_IRUSR | VKI_S_IWUSR);
  if (!file)
    return;
  VG_ (fprintf) (file, "gates\t%lu\t%llu%c", gate_stacks, crossings, 0);
  for (const struct context *each = following (&root_context); each;
       each = following (each))
    VG_ (fprintf) (file, "context\t%u\t%u\t%u\t%u\t%u\t%lu\t%s\t%s%c",
		   each->number, each->parent->number, each->events,
		   number_of (each->block_writer),
		   number_of (each->frame_writer), each->function->offset,
		   each->function->name, each->function->module, 0);
  for (const struct variable *each = variables; each; each = each->next)
    VG_ (fprintf) (file, "variable\t%u\t%s\t%s%c", each->writer->number,
		   each->name, each->module, 0);
  VG_ (fclose) (file);
}

/* Each call must begin a block, where the registers are up to date.  */
static void
start (void)
{
  VG_ (clo_vex_control).guest_chase = False;
}

static void
say_nothing (void)
{
}

static void
forked (ThreadId thread)
{
  (void)thread;
  crossings = 0;
}

static void
register_written (CorePart part, ThreadId thread, PtrdiffT offset, SizeT size)
{
  (void)part;
  if (thread == VG_ (get_running_tid) ())
    clean_registers (offset, size);
}

static void
introduce (void)
{
  VG_ (details_name) ("ccfi-secrets");
  VG_ (details_description) ("follows what is derived from secrets");
  VG_ (details_copyright_author) ("Part of CCFI for GCC.");
  VG_ (details_bug_reports_to) ("the authors of CCFI for GCC");
  VG_ (details_avg_translation_sizeB) (640);
  VG_ (basic_tool_funcs) (start, instrument, write_findings);
  VG_ (needs_command_line_options) (take_option, say_nothing, say_nothing);
  VG_ (needs_client_requests) (take_request);
  VG_ (track_pre_mem_read) (kernel_reads);
  VG_ (track_post_mem_write) (kernel_wrote);
  VG_ (track_post_reg_write) (register_written);
  VG_ (track_die_mem_stack) (forget);
  VG_ (track_die_mem_munmap) (forget);
  VG_ (track_pre_thread_ll_create) (start_thread);
  VG_ (atfork) (NULL, NULL, forked);
  options
      = VG_ (newXA) (VG_ (malloc), "options", VG_ (free), sizeof (HChar *));
}

VG_DETERMINE_INTERFACE_VERSION (introduce)
