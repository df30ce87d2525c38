// A header of the package's own, which is not installed.
struct plugin
{
  int (*run) (int);
};
