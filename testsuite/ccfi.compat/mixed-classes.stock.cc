#include "widget.h"
namespace
{
struct Private : Widget
{
  int
  size () override
  {
    return 2;
  }
};
}
std::shared_ptr<Widget>
stock_widget ()
{
  return std::make_shared<Widget> ();
}
Widget *
stock_private_widget ()
{
  return new Private;
}
std::function<int ()>
stock_function ()
{
  return [] { return 4; };
}
int
stock_size_and_delete (Widget *widget)
{
  return std::unique_ptr<Widget> (widget)->size ();
}
std::function<int ()>
stock_copy (const std::function<int ()> &function)
{
  return function;
}
