/* Commands that wrap Tcl's own, and the methods of its types and channels.
   Needs: tcl */
#include "common.h"
#include "entry.h"
#include <tcl.h>

static int wrapped;

static int
wrap (void *data, Tcl_Interp *tcl, int count, Tcl_Obj *const *words)
{
  Tcl_CmdInfo *inherited = data;
  wrapped++;
  return inherited->objProc (inherited->objClientData, tcl, count, words);
}

static void
to_text (Tcl_Obj *value)
{
  int (*run) (int) = (int (*) (int))value->internalRep.twoPtrValue.ptr1;
  value->bytes = Tcl_Alloc (16);
  value->length = snprintf (value->bytes, 16, "%d", run (7));
}

static const Tcl_ObjType callback = { "callback", NULL, NULL, to_text, NULL };

int
main (void)
{
  Tcl_FindExecutable (NULL);
  Tcl_Interp *tcl = Tcl_CreateInterp ();
  Tcl_CmdInfo inherited, ours;
  CHECK (Tcl_GetCommandInfo (tcl, "join", &inherited));
  Tcl_CreateObjCommand (tcl, "glue", wrap, &inherited, NULL);
  CHECK (Tcl_Eval (tcl, "glue {a b}") == TCL_OK);

  Tcl_Obj *value = Tcl_NewObj ();
  Tcl_IncrRefCount (value);
  Tcl_InvalidateStringRep (value);
  value->typePtr = &callback;
  value->internalRep.twoPtrValue.ptr1 = (void *)twice;
  Tcl_Obj *copy = Tcl_DuplicateObj (value);
  Tcl_IncrRefCount (copy);
  copy->typePtr->updateStringProc (copy);
  CHECK (Tcl_GetObjType ("list")->setFromAnyProc (tcl, copy) == TCL_OK);
  CHECK (Tcl_GetCommandInfo (tcl, "glue", &ours));
  CHECK (
      ours.objProc (ours.objClientData, tcl, 2, (Tcl_Obj *[]){ value, copy })
      == TCL_OK);
  CHECK (wrapped == 2 && strcmp (Tcl_GetStringResult (tcl), "14") == 0);
  Tcl_DecrRefCount (copy);
  Tcl_DecrRefCount (value);

  Tcl_Channel channel = Tcl_OpenFileChannel (tcl, "/dev/null", "w", 0);
  Tcl_DriverOutputProc *output
      = Tcl_ChannelOutputProc (Tcl_GetChannelType (channel));
  int error;
  CHECK (output (Tcl_GetChannelInstanceData (channel), "abc", 3, &error) == 3);
  Tcl_Close (tcl, channel);

  /* The table's macros call through it.  */
  Tcl_HashTable table;
  Tcl_InitHashTable (&table, TCL_STRING_KEYS);
  int fresh;
  struct entry entry = ENTRY (3);
  Tcl_SetHashValue (Tcl_CreateHashEntry (&table, "key", &fresh), &entry);
  CHECK_ENTRY (
      *(struct entry *)Tcl_GetHashValue (Tcl_FindHashEntry (&table, "key")));
  Tcl_DeleteHashTable (&table);
  Tcl_DeleteInterp (tcl);
}
