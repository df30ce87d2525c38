// A stock library's installed header: both sides of the boundary define this
// vtable.
#ifndef WIDGET_H
#define WIDGET_H
#pragma GCC system_header
#include "case.h"
#include <functional>
#include <memory>
struct Widget
{
  virtual int
  size ()
  {
    return 1;
  }
  virtual ~Widget ()
  {
  }
};
std::shared_ptr<Widget> stock_widget ();
Widget *stock_private_widget ();
std::function<int ()> stock_function ();
std::function<int ()> stock_copy (const std::function<int ()> &function);
int stock_size_and_delete (Widget *widget);
#endif
