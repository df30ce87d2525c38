/* Reporting a violation.  ccfi-check reads these lines, also from old logs.
   SPDX-License-Identifier: MIT  */

#include "libccfi/report/report.h"

#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/functions.h"
#include "libccfi/support/catcher.h"
#include "libccfi/support/output.h"
#include "libccfi/support/spare-stack.h"
#include "libccfi/tags/facts.h"

/* Add ADDRESS as addr2line wants it, and the function or symbol there.  */
static void
add_place (struct ccfi_line *line, const struct ccfi_module *module,
	   uintptr_t address)
{
  ccfi_add (line, ccfi_path_of (module));
  ccfi_add (line, "+");
  ccfi_add_number (line, address - module->bias, 16);

  uintptr_t start;
  const char *name = ccfi_function_name (module, address);
  if (!name)
    name = ccfi_symbol_at (module, address, &start);
  if (name)
    {
      ccfi_add (line, " <");
      ccfi_add (line, name);
      ccfi_add (line, ">");
    }
}

static const char *
headline (const struct ccfi_violation *violation)
{
  if (violation->jump)
    return violation->jump == CCFI_SWITCH ? "corrupt index of a switch "
					  : "corrupt target of a goto ";
  switch (violation->domain)
    {
    case CCFI_DOMAIN_RETURN:
      return "corrupt return address or frame pointer, returning to ";
    case CCFI_DOMAIN_METHOD:
      return "corrupt method pointer ";
    case CCFI_DOMAIN_VTABLE:
      return "corrupt vtable pointer ";
    case CCFI_DOMAIN_OPS:
      return "corrupt ops pointer ";
    case CCFI_DOMAIN_LOOSE:
      return "function pointer to no valid target ";
    case CCFI_DOMAIN_DATA:
      return "corrupt protected data ";
    case CCFI_DOMAIN_RUNTIME:
      return "corrupt signal handler or context ";
    default:
      return "corrupt function pointer ";
    }
}

static void
add_slot_and_caller (struct ccfi_line *line,
		     const struct ccfi_violation *violation, const char *verb)
{
  struct ccfi_module module;
  if (violation->slot)
    {
      ccfi_add (line, " at ");
      ccfi_add_number (line, violation->slot, 16);
    }
  if (ccfi_module_find (violation->caller, &module))
    {
      ccfi_add (line, verb);
      add_place (line, &module, violation->caller - 1);
      ccfi_add_build_id (line, module.bias, module.headers,
			 module.header_count);
    }
}

static void
describe_trespass (struct ccfi_line *line,
		   const struct ccfi_violation *violation)
{
  struct ccfi_module module;
  ccfi_begin (line, violation->trespass == CCFI_SECRET_READ
			? "secret read outside a gate: "
			: "secret written outside a gate: ");
  if (ccfi_read_only_p ((uintptr_t)violation->name))
    ccfi_add (line, violation->name);
  if (ccfi_module_find (violation->value, &module))
    {
      ccfi_add (line, " from ");
      add_place (line, &module, violation->value - 1);
    }
  add_slot_and_caller (line, violation, ", by ");
}

static void
describe (struct ccfi_line *line, const struct ccfi_violation *violation)
{
  if (violation->trespass)
    {
      describe_trespass (line, violation);
      return;
    }
  struct ccfi_module module;
  ccfi_begin (line, headline (violation));
  ccfi_add_number (line, violation->value, 16);
  if (ccfi_module_find (violation->value, &module))
    {
      ccfi_add (line, " (");
      add_place (line, &module, violation->value);
      ccfi_add (line, ")");
    }
  if (violation->name && ccfi_read_only_p ((uintptr_t)violation->name)
      && *violation->name)
    {
      ccfi_add (line,
		violation->domain == CCFI_DOMAIN_VTABLE ? " for " : " in ");
      ccfi_add (line, violation->name);
    }
  add_slot_and_caller (line, violation, ", checked at ");
  if (violation->no_valid_target)
    ccfi_add (line, "; no valid target");
  if (violation->likely_writer)
    {
      ccfi_add (line, "; if this is no attack, probably written by ");
      ccfi_add (line, violation->likely_writer);
    }
}

static struct ccfi_block
site_of (const struct ccfi_violation *violation)
{
  return ccfi_fact (CCFI_CLAIM_REPORTED, violation->caller,
		    (uintptr_t)violation->name);
}

bool
ccfi_reported_p (const struct ccfi_violation *violation)
{
  return ccfi_known_p (site_of (violation));
}

static void
announce (const void *data)
{
  const struct ccfi_violation *violation = data;
  struct ccfi_line line;
  describe (&line, violation);
  ccfi_announce (&line);
  struct ccfi_module module;
  if (ccfi_module_find (violation->caller, &module))
    ccfi_offer_to_catcher (&line, module.path);
}

static void
record (const void *violation)
{
  if (!ccfi_learn (site_of (violation)))
    return;
  struct ccfi_line line;
  describe (&line, violation);
  ccfi_record (&line);
}

void
ccfi_report (const struct ccfi_violation *violation)
{
  bool fatal = ccfi_state.mode != CCFI_AUDIT;
  if (!fatal && ccfi_reported_p (violation))
    return;
  void (*tell) (const void *) = fatal ? announce : record;
  /* A signed fact, since a handler could leave the report by longjmp.  */
  if (ccfi_known_p (ccfi_fact (CCFI_CLAIM_NO_SIGNAL_MASK, 0, 0)))
    tell (violation);
  else
    {
      if (fatal)
	ccfi_block_signals ();
      ccfi_on_spare_stack (tell, violation);
    }
  if (fatal)
    ccfi_abort ();
}

void
ccfi_report_return (uintptr_t caller, uintptr_t slot)
{
  ccfi_report (&(struct ccfi_violation){ .domain = CCFI_DOMAIN_RETURN,
					 .value = ccfi_read_word (slot),
					 .slot = slot,
					 .caller = caller });
}

void
ccfi_report_resume (uintptr_t caller, uintptr_t rip, uintptr_t buffer)
{
  ccfi_report (&(struct ccfi_violation){ .domain = CCFI_DOMAIN_RETURN,
					 .value = rip,
					 .slot = buffer,
					 .name = "a jmp_buf or ucontext_t",
					 .caller = caller });
}

void
ccfi_report_index (uintptr_t index, uintptr_t caller)
{
  if (ccfi_checking_p ())
    ccfi_report (&(struct ccfi_violation){
	.jump = CCFI_SWITCH, .value = index, .caller = caller });
}
