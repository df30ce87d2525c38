/* The instructions with which the fast level spares itself a call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/inline-tests.h"

#include "output.h"

namespace ccfi
{
namespace
{

const char opening[] = "# ccfi: test\n\t{|.att_syntax noprefix\n\t}";

std::set<std::string> optional_symbols;

/* Return the operand for the address of SYMBOL in this module, or else 0.  */
std::string
address_if_any (const std::string &symbol)
{
  optional_symbols.insert (symbol);
  return symbol + "@GOTPCREL(%%rip)";
}

std::string
joined (std::initializer_list<std::string> lines)
{
  std::string text;
  for (const std::string &line : lines)
    text += (text.empty () ? "" : "\n\t") + line;
  return text;
}

std::string
text_of (std::initializer_list<std::string> lines)
{
  return opening + joined (lines) + "\n\t{|.intel_syntax noprefix}";
}

} // namespace

/* Other code may be execute-only, or start its mapping.  The label is negated
   so that the test does not hold one itself.  */
std::string
label_test_lines (uint32_t type, const std::string &target,
		  const std::string &miss)
{
  return joined (
      { "cmpq\t" + address_if_any ("__ehdr_start") + ", " + target,
	"jbe\t" + miss, "cmpq\t" + address_if_any ("_etext") + ", " + target,
	"jae\t" + miss,
	"movl\t$-" + std::to_string (CCFI_LABEL + type) + ", %%r10d",
	"addl\t-4(" + target + "), %%r10d", "jne\t" + miss });
}

inline_test
label_test (uint32_t type)
{
  return { text_of ({ label_test_lines (type, "%q0", "%l1") }),
	   { "r10", "cc" } };
}

inline_test
class_test (uint32_t hash, uint32_t depth)
{
  const std::string table = CCFI_SYMBOL (CCFI_CLASS_TABLE);
  return {
    text_of (
	{ "leal\t" + std::to_string (depth * UNITS_PER_WORD) + "(%q0), %%r10d",
	  "andl\t$" + std::to_string (CCFI_CLASS_TABLE_SPAN - UNITS_PER_WORD)
	      + ", %%r10d",
	  "addq\t" + table + "@GOTPCREL(%%rip), %%r10",
	  "movabsq\t$" + std::to_string (uint64_t{ hash } << CCFI_ADDRESS_BITS)
	      + ", %%r11",
	  "xorq\t%q0, %%r11", "cmpq\t(%%r10), %%r11", "jne\t%l1" }),
    { "r10", "r11", "cc" }
  };
}

inline_test
no_signing_test ()
{
  return { text_of ({ "cmpq\t$0, "
			  + address_if_any ("__start_" CCFI_SIGNING_SECTION),
		      "jne\t%l0" }),
	   { "cc" } };
}

bool
inline_test_p (const char *text)
{
  return startswith (text, opening);
}

void
finish_inline_tests ()
{
  for (const std::string &symbol : optional_symbols)
    fprintf (asm_out_file, "\t.weak %1$s\n\t.hidden %1$s\n", symbol.c_str ());
}

} // namespace ccfi
