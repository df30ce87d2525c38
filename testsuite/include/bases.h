// A stock library's installed header, for mixed-method-pointers.cc.
#ifndef BASES_H
#define BASES_H
#pragma GCC system_header
struct First
{
  virtual int first ();
};
struct Member
{
  virtual int member ();
};
// It has no vtable pointer, though it starts with one.
struct Holder
{
  Member held;
};
struct Whole : First, Holder
{
  virtual int whole ();
};
struct Hook
{
  int (*run) ();
};
Whole *stock_whole ();
void stock_fill (Hook *hook, int (*run) ());
#endif
