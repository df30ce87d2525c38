/* The installed header of some other package's stock library.  */
#ifndef LIBRARY_H
#define LIBRARY_H
#pragma GCC system_header
struct stream
{
  int state;
  int (*run) (int);
};
void stock_fill (struct stream *s);
void stock_set (struct stream *s, int (*run) (int));
const struct stream *stock_table (void);
int stock_call (struct stream *s);
#endif
