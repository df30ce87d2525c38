/* What the programs beside stock libraries share.  */
#ifndef COMMON_H
#define COMMON_H
#include "case.h"

/* For a parameter that the library's type of callback dictates.  */
#define UNUSED __attribute__ ((unused))
#endif
