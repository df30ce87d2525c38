/* { dg-options "-fplugin-arg-ccfi-copies" } */
/* { dg-sole-diagnostic "error: .*takes all or typed" } */
int unused;
