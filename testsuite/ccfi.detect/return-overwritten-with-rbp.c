/* The same where the tag covers a frame pointer.  The report names the
   function, though that has left its return to the vault.  */
/* { dg-violation "corrupt return address.*checked at .*<victim>" } */
/* { dg-options "-fno-omit-frame-pointer" } */
#include "return-overwritten.c"
