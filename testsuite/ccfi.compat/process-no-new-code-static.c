/* Likewise where the runtime is a part of the program.  */
/* { dg-options "-static-pie" } */
/* { dg-skip-with "=gold" "gold has no -static-pie" } */
#include "process-no-new-code.c" // NOLINT(bugprone-suspicious-include)
