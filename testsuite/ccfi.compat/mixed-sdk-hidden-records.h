// A prebuilt library whose declarations do not lead to the records it fills.
#include <map>
#include <memory>
struct InMap
{
  int (*run) (int);
};
struct Erased
{
  int (*run) (int);
};
struct Head
{
  virtual ~Head () = default;
};
struct Whole : Head
{
  int (*run) (int);
};
std::map<int, InMap> make_map ();
std::shared_ptr<void> make_erased ();
Head *make_head ();
