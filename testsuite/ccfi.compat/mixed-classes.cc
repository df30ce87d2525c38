// Objects cross a stock library's boundary in both directions.
#include "widget.h"
struct Mine : Widget
{
  int
  size () override
  {
    return 3;
  }
};
int
main ()
{
  CHECK (std::make_shared<Widget> ()->size () == 1);
  CHECK (stock_widget ()->size () == 1);
  CHECK (stock_size_and_delete (new Mine) == 3);
  CHECK (std::unique_ptr<Widget> (stock_private_widget ())->size () == 2);
  CHECK (stock_function () () == 4);
  CHECK (stock_copy ([] { return 5; }) () == 5);
}
