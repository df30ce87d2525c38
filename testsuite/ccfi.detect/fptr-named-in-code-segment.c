/* An exception table in the segment of the code is no instruction.  */
/* { dg-options "-fno-pie -no-pie -Xlinker -z -Xlinker noseparate-code" } */
/* { dg-skip-with "=gold" "gold always does so, and has no such option" } */
/* { dg-violation "function pointer to no valid target" } */
#include "fptr-named-by-exception-table.c" // NOLINT(bugprone-suspicious-include)
