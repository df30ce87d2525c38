/* Any stock library will do: it never sees the program's objects.  */
#ifdef __cplusplus
extern "C"
#endif
    int
    stock_nothing (void)
{
  return 0;
}
