#include "entry.h"
_Thread_local long before = 1;
_Thread_local struct entry elsewhere = { 1, thrice };
