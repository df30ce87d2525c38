/* { dg-options "-fplugin-arg-ccfi-colour" } */
/* { dg-sole-diagnostic "error: unknown option .*colour.*abi.*copies.*help.*protect" } */
int unused;
