/* Each of these types has a member's type in it billions of times over.  A
   walk that visits each would never end.  */
/* { dg-options "-O0 -fplugin-arg-ccfi-warn" } */
#define LEVEL(outer, inner) \
  typedef union             \
  {                         \
    inner a, b, c, d;       \
  } outer;
#define FOUR_LEVELS(outer, inner) \
  LEVEL (outer##1, inner)         \
  LEVEL (outer##2, outer##1)      \
  LEVEL (outer##3, outer##2)      \
  LEVEL (outer, outer##3)
#define TOWER(top, base)             \
  FOUR_LEVELS (top##_low, base)      \
  FOUR_LEVELS (top##_mid, top##_low) \
  FOUR_LEVELS (top##_high, top##_mid) FOUR_LEVELS (top, top##_high)

typedef union
{
  long whole;
  double real;
} number;
typedef union
{
  void (*run) (void);
  long whole;
} value;
TOWER (numbers, number)
TOWER (values, value)

struct task
{
  numbers *input;
  values *output;
  void (*run) (void);
};

void
copy (struct task *to, struct task *from)
{
  *to->input = *from->input;
  *to->output = *from->output;
  *to = *from;
}
/* { dg-final { scan-assembler {__ccfi_move} 1 } } */
/* { dg-final { scan-assembler {__ccfi_copy} 0 } } */
