// Casts and exceptions of a libstdc++ that is linked in.
/* { dg-options "-static-pie" } */
/* { dg-skip-with "=gold" "gold has no -static-pie" } */
#include "cxx-stock-constructed.cc" // NOLINT(bugprone-suspicious-include)
