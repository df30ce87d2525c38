/* A callback in one of a union's structures is bound, if no other member is a
   raw view of it.  */
/* { dg-violation "corrupt function pointer .* in call\\.run" } */
#include "ops.h"
union object
{
  struct call
  {
    int kind;
    int (*run) (int);
  } call;
  struct file
  {
    int kind;
    FILE *stream;
  } file;
};
int
main (void)
{
  union object first = { .call = { 1, wanted } }, second;
  union object other = { .call = { 1, unwanted } };
  *HIDE (&second) = first;
  CHECK (HIDE (&second)->call.run (1) == 2);
  POKE (&second.call.run, PEEK (&other.call.run));
  return HIDE (&second)->call.run (1);
}
