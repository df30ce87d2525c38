/* The installed header of evidence-library.c, which is stock.  */
#pragma GCC system_header
#include <stddef.h>
#ifdef __cplusplus
extern "C"
{
#endif
  typedef int callback (int);
  struct stream
  {
    callback *run;
  };
  void *copy_bytes (const void *bytes, size_t size);
  int call_later (int (*function) (void *), void *data);
  callback *own_callback (void);
  void keep (callback *function);
  int look_around (void);
#ifdef __cplusplus
}
#endif
