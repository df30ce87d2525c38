/* The same where the tag covers a frame pointer.  */
/* { dg-violation "corrupt return address" } */
/* { dg-options "-fno-omit-frame-pointer" } */
#include "return-between-late-calls.c"
