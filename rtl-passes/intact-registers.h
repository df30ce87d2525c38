/* Following values through the registers of a finished function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_INTACT_REGISTERS_H
#define CCFI_INTACT_REGISTERS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* SOURCE, a symbol or its entry in the GOT, plus OFFSET.  Or else unknown.  */
struct known_address
{
  rtx source = NULL_RTX;
  HOST_WIDE_INT offset = 0;

  explicit
  operator bool () const
  {
    return source;
  }

  bool operator== (const known_address &other) const;

  /* Emit insns that load it into REGNO, and keep the flags.  */
  void emit_load (unsigned regno) const;
};

/* The registers whose values no write to the stack can have changed: results
   of calls, constants, and what was computed or loaded by way of those.  */
class intact_registers
{
public:
  bool
  has (unsigned regno) const
  {
    return TEST_HARD_REG_BIT (m_set, regno);
  }

  bool determine_p (const_rtx value) const;

  /* Return the address that REGNO should hold, intact or not.  */
  known_address address_in (unsigned regno) const;

  void step (rtx_insn *insn);

  /* Return the state at the start of each of FN's blocks.  */
  static std::vector<intact_registers> solve (function *fn);

private:
  known_address address_from (rtx source) const;
  void forget_addresses (const_hard_reg_set changed);
  intact_registers along (const_edge path) const;
  bool merge (const intact_registers &other);

  bool m_reached = false;
  HARD_REG_SET m_set = {};
  std::map<unsigned, known_address> m_addresses;
};

} // namespace ccfi

#endif
