/* What the modules of versions.cc exchange.  */
#include "case.h"

struct shape
{
  virtual int area (int side) const = 0;
};

struct parcel
{
  int (*run) (int);
  int (shape::*method) (int) const;
  shape *object;
};

struct module_table
{
  int version;
  void (*make) (parcel *);
  int (*use) (const parcel *);
};
