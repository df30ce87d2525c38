/* Likewise where the runtime is a part of the program.  */
/* { dg-options "-static" } */
#include "process-text.c" // NOLINT(bugprone-suspicious-include)
