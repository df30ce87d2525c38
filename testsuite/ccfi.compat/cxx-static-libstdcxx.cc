// Objects of a libstdc++ that is linked in, and has no relocations.
/* { dg-options "-static" } */
#include "cxx-stock-libstdcxx.cc" // NOLINT(bugprone-suspicious-include)
