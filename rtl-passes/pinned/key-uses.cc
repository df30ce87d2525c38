/* "ccfi-key-uses" refuses code that would read or destroy the pinned key.

     before:  asm ("pxor %xmm7, %xmm7");
     after:   error: this code uses xmm7, which holds part of the key

   Fixing the registers keeps only the allocator away from them.  The pass runs
   after "vregs", while a register variable still has its own line and before
   the allocator can stumble over it.  It runs again before "shorten", for what
   GCC itself has added.  Instructions written as bytes are left to ccfi-check.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/passes.h"
#include "rtl-passes/pinned/pinned.h"

/* clang-format off */
#include "emit-rtl.h"
#include "rtl-iter.h"
/* clang-format on */

namespace ccfi
{
namespace
{

/* Whether the instruction NAME works on all vector registers.  */
bool
wholesale_p (const std::string &name)
{
  static const char *const stems[]
      = { "fxsave",   "fxrstor",    "xsave",	  "xrstor",
	  "vzeroall", "aesencwide", "aesdecwide", "encodekey" };
  static const char *const endings[]
      = { "",	 "64",	  "q",	   "c",	    "c64", "s",	 "s64",
	  "opt", "opt64", "128kl", "256kl", "128", "256" };
  for (const char *stem : stems)
    if (startswith (name.c_str (), stem))
      for (const char *ending : endings)
	if (strcmp (name.c_str () + strlen (stem), ending) == 0)
	  return true;
  return false;
}

bool
key_register_name_p (const std::string &word)
{
  for (const char *width : { "xmm", "ymm", "zmm" })
    if (startswith (word.c_str (), width))
      for (int number = 5; number <= 15; number++)
	if (word == width + std::to_string (number))
	  return true;
  return false;
}

/* Return the position after the comment or string that starts at AT in TEXT,
   or AT if none does.  */
size_t
skip_prose (const std::string &text, size_t at)
{
  const char *end = text[at] == '#'		      ? "\n"
		    : text[at] == '"'		      ? "\""
		    : text.compare (at, 2, "/*") == 0 ? "*/"
						      : nullptr;
  if (!end)
    return at;
  size_t found = text.find (end, at + 1);
  return found == std::string::npos ? text.size () : found + strlen (end);
}

/* Return the first word of the assembly TEXT that touches the key, or an empty
   string.  A whole encryption gives nothing away.  */
std::string
offending_word (std::string text)
{
  for (size_t at; (at = text.find (CCFI_PINNED_ROUNDS)) != std::string::npos;)
    text.erase (at, strlen (CCFI_PINNED_ROUNDS));

  std::string word;
  for (size_t at = 0; at <= text.size ();)
    if (ISIDNUM (text[at]) || text[at] == '.')
      word += static_cast<char> (TOLOWER (text[at++]));
    else if (key_register_name_p (word) || wholesale_p (word))
      return word;
    else
      {
	word.clear ();
	at = std::max (at + 1, skip_prose (text, at));
      }
  return "";
}

/* Likewise for the registers and the assembly in INSN.  */
std::string
offence_in (rtx_insn *insn)
{
  std::string found;
  subrtx_iterator::array_type stack;
  FOR_EACH_SUBRTX (part, stack, PATTERN (insn), ALL)
    {
      const_rtx x = *part;
      if (REG_P (x) && key_register_p (REGNO (x)))
	found = reg_names[REGNO (x)];
      else if (GET_CODE (x) == ASM_OPERANDS || GET_CODE (x) == ASM_INPUT)
	found = offending_word (XSTR (x, 0));
      else if (GET_CODE (x) == UNSPEC_VOLATILE)
	{
	  std::string name
	      = unspecv_strings[XINT (x, 1)] + strlen ("UNSPECV_");
	  found = offending_word (name);
	}
      if (!found.empty ())
	break;
    }
  return found;
}

void
refuse (location_t location, const std::string &word)
{
  auto_diagnostic_group group;
  if (wholesale_p (word))
    error_at (
	location,
	"%qs would save or overwrite the key, which %<abi=pinned%> keeps "
	"in xmm5 to xmm15",
	word.c_str ());
  else
    error_at (
	location,
	"this code uses %qs, but %<abi=pinned%> keeps the key in xmm5 to "
	"xmm15",
	word.c_str ());
  inform (location,
	  "use xmm0 to xmm4, or move it to a function in an assembly file and "
	  "declare that %<ccfi_guarded%>");
}

const pass_data key_uses_pass_data
    = describe_pass (RTL_PASS, "ccfi-key-uses", PROP_rtl);

class key_uses_pass final : public rtl_opt_pass
{
public:
  key_uses_pass () : rtl_opt_pass (key_uses_pass_data, g)
  {
  }

  unsigned
  execute (function *fn) override
  {
    /* Its out-of-line prologues save xmm6 to xmm15.  */
    fn->machine->call_ms2sysv = false;

    location_t reported = UNKNOWN_LOCATION;
    for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
      if (NONDEBUG_INSN_P (insn))
	{
	  std::string word = offence_in (insn);
	  location_t location = INSN_HAS_LOCATION (insn)
				    ? INSN_LOCATION (insn)
				    : DECL_SOURCE_LOCATION (fn->decl);
	  if (word.empty () || location == reported)
	    continue;
	  refuse (location, word);
	  reported = location;
	  /* The next instance must not find it again.  */
	  if (NONJUMP_INSN_P (insn))
	    set_insn_deleted (insn);
	}
    return 0;
  }
};

} // namespace

void
check_top_level_assembly ()
{
  for (asm_node *node = symtab->first_asm_symbol (); node; node = node->next)
    {
      std::string word = offending_word (TREE_STRING_POINTER (node->asm_str));
      if (!word.empty ())
	refuse (UNKNOWN_LOCATION, word);
    }
}

opt_pass *
make_key_uses_pass ()
{
  return new key_uses_pass;
}

} // namespace ccfi
