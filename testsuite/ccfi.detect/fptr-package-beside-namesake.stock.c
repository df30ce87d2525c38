int
digest (int n)
{
  return n;
}
int
prepare (int n)
{
  return n;
}
int (*const digests[]) (int) = { digest };
