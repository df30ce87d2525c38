/* What depends on where the key lives.  The passes decide where a return
   address is signed and checked; an ABI supplies the instructions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_RETURN_ABI_H
#define CCFI_RETURN_ABI_H

#include "plugin/options.h"

namespace ccfi
{

/* The memory OFFSET bytes above the hard register BASE.  */
struct frame_slot
{
  unsigned base;
  HOST_WIDE_INT offset;
};

/* Whether an instruction has room for SLOT's offset.  */
inline bool
near_p (frame_slot slot)
{
  return slot.offset == static_cast<int32_t> (slot.offset);
}

/* The emitters add to the current sequence.  LIVE holds the hard registers
   whose values are needed afterwards.  */
class return_abi
{
public:
  /* The runtime's routine that each module's first constructor calls.  */
  virtual const char *module_start () const = 0;

  /* Whether the sequences below may change REGNO though it is live.  */
  virtual bool claims_register_p (unsigned regno) const = 0;

  /* The register that holds the return address from entry until signing.  */
  virtual unsigned carrier () const = 0;

  /* A vector register where r11 can wait when every general one is in use,
     or INVALID_REGNUM.  */
  virtual unsigned last_resort () const = 0;

  /* Before the prologue, and after it.  */
  virtual void emit_sign (const_hard_reg_set live) const = 0;
  virtual void emit_save_tag (frame_slot slot) const = 0;

  /* Return where the tag goes for its check, if the epilogue or the exit needs
     the registers in BUSY.  */
  virtual unsigned tag_holder (const_hard_reg_set busy) const = 0;

  /* Before an epilogue, and after it.  The check either reports by itself, or
     returns true and sets the zero flag if all is well.  */
  virtual void emit_fetch_tag (frame_slot slot, unsigned holder) const = 0;
  virtual bool emit_check (unsigned holder, const_hard_reg_set live) const = 0;

  /* The vector register that holds the return address, and above it rbp, on a
     path that may never sign them.  The light routines keep it.  */
  virtual unsigned keeper () const = 0;
  virtual void emit_keep_rbp () const = 0;

  /* Sign those from inside the frame, for the return SLOT; r10 is free.  */
  virtual void emit_late_sign (frame_slot slot, const_hard_reg_set live) const
      = 0;

  /* How often that is worth its size in one function.  */
  virtual size_t most_signing_sites () const = 0;

protected:
  ~return_abi () = default;
};

const return_abi &sysv_returns ();
const return_abi &pinned_returns ();

inline const return_abi &
selected_abi ()
{
  return pinned_p () ? pinned_returns () : sysv_returns ();
}

} // namespace ccfi

#endif
