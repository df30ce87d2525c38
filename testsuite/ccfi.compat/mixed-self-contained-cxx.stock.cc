#include "mixed-static-std-function.object.cc" // NOLINT(bugprone-suspicious-include)
