#include <stddef.h>
struct got
{
  void *data;
  int (*run) (int);
};
struct filled
{
  void *data;
  int (*run) (int);
};
struct head
{
  int kind;
};
struct whole
{
  struct head head;
  int (*run) (int);
};
struct visited
{
  struct head head;
  int (*run) (int);
};
void *get_record (void);
void fill_record (void *record);
struct head *get_head (void);
void visit_heads (void (*visitor) (struct head *));
