/* The plug-in interface, from the package's own header.  */
struct record
{
  int (*run) (int);
};
