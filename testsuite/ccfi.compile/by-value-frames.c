/* A large record with a callback takes no more of the stack than without.  */
/* { dg-options "-O2 -Werror=frame-larger-than=500" } */
struct parser
{
  int (*next) (void);
  char text[2000];
};
int read_byte (void);
int parse (struct parser);
void pause (void);

int
pass_on (struct parser parser)
{
  return parse (parser) + parse (parser);
}

struct parser
make (int n)
{
  struct parser parser;
  parser.next = read_byte;
  parser.text[n] = 0;
  pause ();
  return parser;
}
/* { dg-final { scan-assembler {call\tparse} 2 } } */
