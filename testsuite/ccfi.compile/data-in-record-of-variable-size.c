/* clang-format off */
/* Only GCC can parse this.  */
int
outer (int size)
{
  struct user { int id __attribute__ ((ccfi_protected)); char name[size]; } user;
  int id_of (struct user copy) { return copy.id; } /* { dg-error "pass a pointer to it" } */
  user.id = 1;
  return id_of (user);
}
