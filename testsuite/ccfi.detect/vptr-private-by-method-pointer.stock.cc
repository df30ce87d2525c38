extern "C" int
stock_nothing ()
{
  return 0;
}
