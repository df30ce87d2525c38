#include "stub-row.h"
DEFINE_ROW (stock_stub)
