// So does a delete with no size in a position-dependent program.
// Only for abi=sysv.
/* { dg-options "-fno-pie -no-pie" } */
/* { dg-violation "corrupt function pointer" } */
// NOLINTNEXTLINE(bugprone-suspicious-include)
#include "fptr-use-after-array-delete.cc"
