/* Where the vault's page is, for the tests that look into it.  */
#include "case.h"
void __ccfi_sysv_return_plain (void);
#define VAULT ((uintptr_t)__ccfi_sysv_return_plain & -4096UL)
