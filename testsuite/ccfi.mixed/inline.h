#ifndef INLINE_H
#define INLINE_H
inline int
clicked ()
{
  return 1;
}
struct Button
{
  int (*handler) () = nullptr;
  virtual int
  size ()
  {
    return 1;
  }
  virtual ~Button () = default;
  void
  connect ()
  {
    handler = clicked;
  }
  int
  press ()
  {
    return handler () + size ();
  }
};
int from_stock (Button &button);
#endif
