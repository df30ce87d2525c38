/* Adds the flow of taints to a block of code.  The shadow of the registers has
   a byte of taint for each eight of theirs.  A branch or a comparison passes
   none on.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tracer.h"

#include <libvex_guest_amd64.h>

enum
{
  UNIT = 8,
  WIDEST = 32
};

struct work
{
  IRSB *out;
  IRExpr **taints; /* Of the temporaries.  Null stands for a clean one.  */
  Int shadow;	   /* Where that of the registers starts.  */
};

void
clean_registers (PtrdiffT offset, SizeT size)
{
  static const UChar clean[sizeof (VexGuestAMD64State) / UNIT];
  VG_ (set_shadow_regs_area) (VG_ (get_running_tid) (), 1, offset / UNIT,
			      size / UNIT, clean);
}

static IRExpr *
number (ULong value)
{
  return IRExpr_Const (IRConst_U64 (value));
}

static IRExpr *
or_clean (IRExpr *taint)
{
  return taint ? taint : number (0);
}

static IRExpr *
named (struct work *work, IRExpr *value)
{
  IRTypeEnv *types = work->out->tyenv;
  IRTemp name = newIRTemp (types, typeOfIRExpr (types, value));
  addStmtToIRSB (work->out, IRStmt_WrTmp (name, value));
  return IRExpr_RdTmp (name);
}

static IRExpr *
masked (struct work *work, IRExpr *taint, ULong mask)
{
  return taint ? named (work, IRExpr_Binop (Iop_And64, taint, number (mask)))
	       : NULL;
}

static IRExpr *
shifted (struct work *work, IROp way, IRExpr *taint, Int bytes)
{
  return taint && bytes
	     ? named (work, IRExpr_Binop (way, taint,
					  IRExpr_Const (IRConst_U8 (bytes))))
	     : taint;
}

static IRExpr *
joined (struct work *work, IRExpr *first, IRExpr *second)
{
  if (!first || !second)
    return first ? first : second;
  return named (work, IRExpr_Binop (Iop_Or64, first, second));
}

/* Return the taint of SIZE bytes that all depend on any of TAINT.  */
static IRExpr *
smeared (struct work *work, IRExpr *taint, Int size)
{
  if (!taint || !size)
    return NULL;
  IRExpr *any = named (work, IRExpr_Binop (Iop_CmpNE64, taint, number (0)));
  return named (work,
		IRExpr_ITE (any, number (whole_taint (size)), number (0)));
}

static Int
size_of (IRType type)
{
  return type == Ity_I1 ? 0 : sizeofIRType (type);
}

static Int
size_of_value (const struct work *work, const IRExpr *value)
{
  return size_of (typeOfIRExpr (work->out->tyenv, value));
}

static IRExpr *
taint_of (const struct work *work, const IRExpr *atom)
{
  return atom->tag == Iex_RdTmp ? work->taints[atom->Iex.RdTmp.tmp] : NULL;
}

static IRExpr *
taint_of_unit (struct work *work, Int offset)
{
  IRExpr *byte
      = named (work, IRExpr_Get (work->shadow + offset / UNIT, Ity_I8));
  return named (work, IRExpr_Unop (Iop_8Uto64, byte));
}

static IRExpr *
get (struct work *work, Int offset, Int size)
{
  if (size < UNIT)
    return masked (
	work,
	shifted (work, Iop_Shr64, taint_of_unit (work, offset), offset % UNIT),
	whole_taint (size));
  IRExpr *all = NULL;
  for (Int at = 0; at < size; at += UNIT)
    all = joined (
	work, all,
	shifted (work, Iop_Shl64, taint_of_unit (work, offset + at), at));
  return all;
}

static void
put (struct work *work, Int offset, Int size, IRExpr *taint)
{
  if (size < UNIT)
    taint = joined (work,
		    masked (work, taint_of_unit (work, offset),
			    ~(whole_taint (size) << offset % UNIT)),
		    shifted (work, Iop_Shl64, taint, offset % UNIT));
  for (Int at = 0; at < size; at += UNIT)
    {
      IRExpr *part = or_clean (shifted (work, Iop_Shr64, taint, at));
      addStmtToIRSB (work->out,
		     IRStmt_Put (work->shadow + (offset + at) / UNIT,
				 named (work, IRExpr_Unop (Iop_64to8, part))));
    }
}

/* GUARD may be null.  The helper may ask for rsp.  */
static void
call (struct work *work, IRDirty *helper, IRExpr *guard)
{
  if (guard)
    helper->guard = guard;
  helper->nFxState = 1;
  VG_ (memset) (helper->fxState, 0, sizeof helper->fxState);
  helper->fxState[0].fx = Ifx_Read;
  helper->fxState[0].offset = offsetof (VexGuestAMD64State, guest_RSP);
  helper->fxState[0].size = UNIT;
  addStmtToIRSB (work->out, IRStmt_Dirty (helper));
}

static IRExpr *
loaded (struct work *work, IRExpr *address, Int size, IRExpr *guard)
{
  IRTemp result = newIRTemp (work->out->tyenv, Ity_I64);
  call (
      work,
      unsafeIRDirty_1_N (result, 0, "load", (void *)load,
			 mkIRExprVec_3 (address, number (size),
					or_clean (taint_of (work, address)))),
      guard);
  return guard ? named (work,
			IRExpr_ITE (guard, IRExpr_RdTmp (result), number (0)))
	       : IRExpr_RdTmp (result);
}

static void
stored (struct work *work, IRExpr *address, Int size, IRExpr *taint,
	IRExpr *guard)
{
  call (work,
	unsafeIRDirty_0_N (
	    0, "store", (void *)store,
	    mkIRExprVec_3 (address, number (size), or_clean (taint))),
	guard);
}

/* Return how far down the operation WHICH moves the bytes of its operand, or
   -1 if it does more.  Copies of structures rely on these being exact.  */
static Int
bytes_dropped (IROp which)
{
  switch (which)
    {
    case Iop_64to32:
    case Iop_64to16:
    case Iop_64to8:
    case Iop_32to16:
    case Iop_32to8:
    case Iop_8Uto32:
    case Iop_8Uto64:
    case Iop_16Uto32:
    case Iop_16Uto64:
    case Iop_32Uto64:
    case Iop_64UtoV128:
    case Iop_V128to64:
    case Iop_V256toV128_0:
      return 0;
    case Iop_V128HIto64:
      return 8;
    case Iop_V256toV128_1:
      return 16;
    default:
      return -1;
    }
}

static IRExpr *
of_two (struct work *work, const IRExpr *value, Int size)
{
  IROp which = value->Iex.Binop.op;
  IRExpr *first = taint_of (work, value->Iex.Binop.arg1);
  IRExpr *second = taint_of (work, value->Iex.Binop.arg2);
  if (which == Iop_64HLtoV128 || which == Iop_V128HLtoV256)
    return joined (work, shifted (work, Iop_Shl64, first, size / 2), second);
  return smeared (work, joined (work, first, second), size);
}

static IRExpr *
of_arguments (struct work *work, IRExpr *const *arguments)
{
  IRExpr *all = NULL;
  for (; *arguments; arguments++)
    all = joined (work, all, taint_of (work, *arguments));
  return all;
}

static IRExpr *
of_value (struct work *work, const IRExpr *value)
{
  Int size = size_of_value (work, value);
  switch (value->tag)
    {
    case Iex_RdTmp:
      return taint_of (work, value);
    case Iex_Get:
      return get (work, value->Iex.Get.offset, size);
    case Iex_Load:
      return loaded (work, value->Iex.Load.addr, size, NULL);
    case Iex_Unop:
      {
	IRExpr *operand = taint_of (work, value->Iex.Unop.arg);
	Int dropped = bytes_dropped (value->Iex.Unop.op);
	return dropped < 0
		   ? smeared (work, operand, size)
		   : masked (work, shifted (work, Iop_Shr64, operand, dropped),
			     whole_taint (size));
      }
    case Iex_Binop:
      return of_two (work, value, size);
    case Iex_Triop:
      {
	const IRTriop *each = value->Iex.Triop.details;
	IRExpr *const operands[]
	    = { each->arg1, each->arg2, each->arg3, NULL };
	return smeared (work, of_arguments (work, operands), size);
      }
    case Iex_Qop:
      {
	const IRQop *each = value->Iex.Qop.details;
	IRExpr *const operands[]
	    = { each->arg1, each->arg2, each->arg3, each->arg4, NULL };
	return smeared (work, of_arguments (work, operands), size);
      }
    case Iex_ITE:
      return named (
	  work,
	  IRExpr_ITE (value->Iex.ITE.cond,
		      or_clean (taint_of (work, value->Iex.ITE.iftrue)),
		      or_clean (taint_of (work, value->Iex.ITE.iffalse))));
    case Iex_CCall:
      {
	const HChar *name = value->Iex.CCall.cee->name;
	return VG_ (strstr) (name, "rflags")
		       || VG_ (strstr) (name, "condition")
		   ? NULL
		   : smeared (work, of_arguments (work, value->Iex.CCall.args),
			      size);
      }
    default:
      return NULL;
    }
}

/* Valgrind has helpers for AES-NI, among others.  */
static void
follow_helper (struct work *work, const IRDirty *helper)
{
  IRExpr *all = of_arguments (work, helper->args);
  for (Int i = 0; i < helper->nFxState; i++)
    if (helper->fxState[i].fx != Ifx_Write
	&& helper->fxState[i].size <= WIDEST)
      all = joined (
	  work, all,
	  get (work, helper->fxState[i].offset, helper->fxState[i].size));
  for (Int i = 0; i < helper->nFxState; i++)
    if (helper->fxState[i].fx != Ifx_Read && helper->fxState[i].size <= WIDEST)
      put (work, helper->fxState[i].offset, helper->fxState[i].size,
	   smeared (work, all, helper->fxState[i].size));
  if (helper->tmp != IRTemp_INVALID)
    work->taints[helper->tmp] = smeared (
	work, all, size_of (typeOfIRTemp (work->out->tyenv, helper->tmp)));
}

/* Such a helper may read and clean any register.  */
static void
call_at_boundary (struct work *work, IRDirty *helper)
{
  helper->nFxState = 2;
  VG_ (memset) (helper->fxState, 0, sizeof helper->fxState);
  helper->fxState[0].fx = Ifx_Read;
  helper->fxState[1].fx = Ifx_Modify;
  helper->fxState[1].offset = work->shadow;
  helper->fxState[0].size = helper->fxState[1].size = work->shadow;
  addStmtToIRSB (work->out, IRStmt_Dirty (helper));
}

static void
follow (struct work *work, const IRStmt *stmt)
{
  switch (stmt->tag)
    {
    case Ist_IMark:
      {
	const struct function *function = function_at (stmt->Ist.IMark.addr);
	if (function)
	  call_at_boundary (
	      work,
	      unsafeIRDirty_0_N (0, "enter", (void *)enter_function,
				 mkIRExprVec_1 (number ((Addr)function))));
	break;
      }
    case Ist_WrTmp:
      work->taints[stmt->Ist.WrTmp.tmp]
	  = of_value (work, stmt->Ist.WrTmp.data);
      break;
    case Ist_Put:
      put (work, stmt->Ist.Put.offset,
	   size_of_value (work, stmt->Ist.Put.data),
	   taint_of (work, stmt->Ist.Put.data));
      break;
    case Ist_Store:
      stored (work, stmt->Ist.Store.addr,
	      size_of_value (work, stmt->Ist.Store.data),
	      taint_of (work, stmt->Ist.Store.data), NULL);
      break;
    case Ist_StoreG:
      {
	const IRStoreG *each = stmt->Ist.StoreG.details;
	stored (work, each->addr, size_of_value (work, each->data),
		taint_of (work, each->data), each->guard);
	break;
      }
    case Ist_LoadG:
      {
	const IRLoadG *each = stmt->Ist.LoadG.details;
	work->taints[each->dst] = loaded (
	    work, each->addr, size_of_value (work, each->alt), each->guard);
	break;
      }
    case Ist_CAS:
      {
	const IRCAS *each = stmt->Ist.CAS.details;
	Int size = size_of_value (work, each->dataLo);
	work->taints[each->oldLo] = loaded (work, each->addr, size, NULL);
	stored (work, each->addr, size, taint_of (work, each->dataLo), NULL);
	break;
      }
    case Ist_Dirty:
      follow_helper (work, stmt->Ist.Dirty.details);
      break;
    default:
      break;
    }
}

IRSB *
instrument (VgCallbackClosure *closure, IRSB *block,
	    const VexGuestLayout *layout, const VexGuestExtents *extents,
	    const VexArchInfo *host, IRType guest_word, IRType host_word)
{
  (void)closure, (void)extents, (void)host, (void)guest_word, (void)host_word;
  struct work work
      = { deepCopyIRSBExceptStmts (block),
	  (IRExpr **)VG_ (calloc) ("taints", block->tyenv->types_used + 1,
				   sizeof (IRExpr *)),
	  layout->total_sizeB };
  for (Int i = 0; i < block->stmts_used; i++)
    {
      addStmtToIRSB (work.out, block->stmts[i]);
      follow (&work, block->stmts[i]);
    }
  if (block->jumpkind == Ijk_Ret)
    call_at_boundary (&work,
		      unsafeIRDirty_0_N (0, "leave", (void *)leave_function,
					 mkIRExprVec_0 ()));
  VG_ (free) ((void *)work.taints);
  return work.out;
}
