struct file
{
  char name[8];
  const struct methods *methods;
};
void
attach (struct file *file, const struct methods *methods)
{
  file->methods = methods;
}
