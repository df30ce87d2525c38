/* Where a store may throw, the slot too changes only together with its tag. */
/* { dg-options "-fexceptions -fnon-call-exceptions" } */
#include "interrupted-store.h"
