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
  virtual void emit_sign (const_bitmap live) const = 0;
  virtual void emit_save_tag (frame_slot slot) const = 0;

  /* Before an epilogue, and after it.  */
  virtual void emit_fetch_tag (frame_slot slot) const = 0;
  virtual void emit_check (const_bitmap live) const = 0;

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
