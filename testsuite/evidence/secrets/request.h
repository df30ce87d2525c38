/* How the subject asks the scanner for a scan.  It then waits for one byte. */
#include <stdint.h>

enum
{
  REQUEST_FD = 100,
  ANSWER_FD = 101
};

struct request
{
  int pid;
  int pinned;
  uint64_t inverted_key[22]; /* The pinned round keys.  */
};
