/* A large record with a callback takes no more of the stack than without.  */
/* { dg-options "-O2 -Werror=frame-larger-than=500" } */
struct parser
{
  int (*next) (void);
  char text[2000];
};
int parse (struct parser);

int
pass_on (struct parser parser)
{
  return parse (parser) + parse (parser);
}
/* { dg-final { scan-assembler {call\tparse} 2 } } */
