/* Gathering the evidence that lets a pointer pass with no tag.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_EVIDENCE_H
#define CCFI_EVIDENCE_H

#include "gimple-passes/evidence/shapes.h"

namespace ccfi
{

/* Add the edges for the current function, which has no marks but the hooks. */
void gather_evidence (function *fn);

/* The parts of that.  */

/* Where functions are cast, stored and handed over.  */
void follow_callbacks (gimple *stmt);
void follow_initializer (tree variable);

/* Return the node of the function FNDECL, as others know it.  */
node function_node (tree fndecl);

/* Likewise as the runtime does, by its record.  */
node recorded_function_node (tree fndecl);

/* Where the bytes of slots go with their type dropped.  */
void follow_buffers (function *fn);

/* Return the address that a placement new has returned as POINTER, or null. */
tree placement_of (tree pointer);

/* Which ops pointers STMT checks.  */
void follow_ops_pointers (gimple *stmt);

/* Say whether the unit signs those, and so its definition of DECL.  */
void note_whether_with_ops ();
void list_definition (tree decl);

/* What imports are told of types, and what they can give.  */
void follow_imports (gimple *stmt);
void follow_import (tree decl);

/* The current function may be called in place of the base system's own.  */
void follow_override ();

/* Whether DECL is defined elsewhere, and so perhaps by stock code.  */
bool imported_p (tree decl);

/* Return the nodes that lead to whatever stock code CALL may run.  */
std::vector<node> callees_of (gcall *call);

} // namespace ccfi

#endif
