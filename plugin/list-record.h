/* Recording the ignorelists in the object, for ccfi-check to show.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_LIST_RECORD_H
#define CCFI_LIST_RECORD_H

namespace ccfi
{

/* Write the lists of this unit.  With none, write that there are none.  */
void record_ignorelists ();

/* A callback for -flto, since the link reads no list.  */
void send_ignorelists_to_link (void *, void *);

} // namespace ccfi

#endif
