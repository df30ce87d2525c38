// Each base's own virtual bases must count once, or this takes for ever.
template <int N> struct Level : virtual Level<N - 1>
{
  int (*run) (int) = nullptr;
  virtual ~Level () = default;
};
template <> struct Level<0>
{
  long number = 0;
};
Level<30> top;
Level<15> *middle = &top;
/* { dg-final { scan-assembler "__ccfi_store" } } */
