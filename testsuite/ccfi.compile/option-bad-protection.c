/* { dg-options "-fplugin-arg-ccfi-protect=return,stack" } */
/* { dg-sole-diagnostic "error: .*takes a list of return, fptr, vptr and ops, not 'return,stack'" } */
int unused;
