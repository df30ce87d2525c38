/* A callback that is known from the caller is inlined.  Any other keeps its
   check.  */
/* { dg-options "-O2 -fdump-tree-optimized" } */
struct codec
{
  int (*encode) (int);
};
static int
successor (int n)
{
  return n + 1;
}
static const struct codec counting = { successor };

__attribute__ ((noinline)) static int
encode (const struct codec *codec, int n)
{
  return codec->encode (n) + 1;
}
__attribute__ ((noinline)) static int
encode_by_value (struct codec codec, int n)
{
  return codec.encode (n) + 3;
}
int
known (int n)
{
  return encode (&counting, n)
	 + encode_by_value ((struct codec){ successor }, n);
}
int
unknown (const struct codec *codec, int n)
{
  return codec->encode (n) + 2;
}
/* { dg-final { scan-dump optimized {= successor \(} 0 } } */
/* { dg-final { scan-dump optimized {__ccfi_load_function} 1 } } */
/* { dg-final { scan-dump optimized {__ccfi_callable} 0 } } */
