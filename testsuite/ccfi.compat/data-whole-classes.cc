/* Protected classes in the library's containers.  Only GCC can parse this.  */
#include "case.h"
#include <algorithm>
#include <array>
#include <ccfi.h>
#include <map>
#include <memory>
#include <optional>
#include <vector>
struct __attribute__ ((ccfi_protected)) Account
{
  Account () = default;
  explicit Account (int id) : id (id), admin (id == 0)
  {
    strcpy (name, "user");
  }
  virtual int
  rank () const
  {
    return id + admin + groups[1];
  }
  int id = 0;
  bool admin : 1;
  char name[9];
  std::array<int, 2> groups{};
};
struct Guest : Account
{
  using Account::Account;
  int visits = 0;
};
struct __attribute__ ((ccfi_protected)) Plain
{
  long uid;
  char mode;
};
template <typename T> struct Box
{
  T value __attribute__ ((ccfi_protected));
};
inline Plain shared;
OPAQUE static Account
made (int id)
{
  Account result (id);
  result.admin = false;
  result.groups[1] = 10;
  return result;
}
OPAQUE static void
raise (long &number)
{
  number++;
}
int
main ()
{
  std::vector<Account> accounts;
  for (int id = 9; id >= 0; id--)
    accounts.push_back (made (id));
  std::sort (accounts.begin (), accounts.end (),
	     [] (const Account &a, const Account &b) { return a.id < b.id; });
  CHECK (HIDE (&accounts[3])->rank () == 13
	 && !strcmp (accounts[9].name, "user"));
  std::unique_ptr<Account> guest (new Guest (0));
  CHECK (guest->rank () == 1);
  guest.release ();

  std::vector<Plain> plain (100);
  plain.insert (plain.begin (), Plain{ 5, 'r' });
  plain.resize (300);
  std::map<int, Plain> by_number;
  std::optional<Plain> maybe = plain[0];
  auto counted = std::make_shared<Plain> ();
  Plain *many = new Plain[plain.size ()]();
  std::swap (many[299], *maybe);
  raise (shared.uid);
  CHECK (by_number[1].uid + counted->uid + plain[299].uid + maybe->uid == 0);
  CHECK (std::max (many[299].uid, shared.uid) == 5);
  delete[] many;

  Box<Plain> box{};
  Box<long> number{ 1 };
  raise (number.value);
  CHECK (HIDE (&box)->value.uid + HIDE (&number)->value == 2);
}
