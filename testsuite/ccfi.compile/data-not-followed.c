/* clang-format off */
/* What cannot be followed is named by its line.  Only GCC can parse this.  */
/* { dg-options "-Werror" } */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>
struct __attribute__ ((ccfi_protected)) session
{
  int uid;
  char path[16];
  _Atomic int users; /* { dg-message "leaves it out|cannot protect 'session.users', since threads" } */
  pthread_mutex_t lock __attribute__ ((ccfi_loose));
  char tail[]; /* { dg-message "leaves it out|cannot protect 'session.tail', since it has no fixed size" } */
};
static int level __attribute__ ((ccfi_protected));
int *kept = &level; /* { dg-message "what is read|cannot follow this pointer to the protected data of 'level'" } */
void wipe (void *, size_t), keep (void *), *look_up (int), *xmalloc (size_t);

char *
lost (struct session *s, char **out, struct iovec *vector)
{
  *out = s->path; /* { dg-message "what is read|cannot follow this pointer to the protected data of 'session.path'" } */
  wipe (s, sizeof *s); /* { dg-message "what is read|cannot follow this pointer to the protected data of 'type session'" } */
  keep (&level); /* { dg-message "what is read|cannot follow this pointer to the protected data of 'level'" } */
  *(char *) &level = 1; /* { dg-message "what is read|cannot follow this pointer to the protected data of 'level'" } */
  __sync_fetch_and_add (&s->uid, 1); /* { dg-message "what is read|cannot follow this pointer to the protected data of 'session.uid'" } */
  *out = strchr (s->path, 47); /* { dg-message "what is read|cannot follow this pointer to the protected data of 'session.path'" } */
  strtok (s->path, "/"); /* { dg-message "what is read|cannot follow this pointer to the protected data of 'session.path'" } */
  ((char *) s)[level] = 0; /* { dg-message "what is read|cannot follow this pointer to the protected data of 'type session'" } */
  vector->iov_base = s; /* { dg-message "what is read|cannot follow this pointer to the protected data of 'type session'" } */
  asm ("rdtsc" : "=a" (level) : : "edx"); /* { dg-message "let it write|cannot sign what this asm writes to 'level'" } */
  return s->path + 1; /* { dg-message "what is read|cannot follow this pointer to the protected data of 'session.path'" } */
}

int
unseen (char *arena)
{
  struct session *found = look_up (1); /* { dg-message "it sees|cannot see where the protected data of 'type session' starts" } */
  struct session *mapped = mmap (0, 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); /* { dg-message "it sees|cannot see where" } */
  struct session *carved = (struct session *) (arena + 64); /* { dg-message "it sees|cannot see where" } */
  return found->uid + mapped->uid + carved->uid;
}

void
followed (void *context)
{
  struct session *s = xmalloc (sizeof *s), *given = context;
  memset (s, 0, sizeof *s);
  strcpy (s->path, given->path);
  pthread_mutex_lock (&s->lock);
  keep (s);
  execl (s->path, s->path, (char *) 0);
  free (s);
  s = look_up (2);
  if (s)
    memset (s, 0, sizeof *s);
}
