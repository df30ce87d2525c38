/* The hardened process that the scanner searches:

     subject SCENE ROUNDS

   Each signal frame gets a stack of its own, so that nothing covers it up.  */
#include "case.h"
#include "request.h"
#include "trap-flag.h"
#ifdef __CCFI_PINNED__
#include "pinned-key.h"
#endif
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>

enum
{
  STACK_SIZE = 1 << 16,
  SCAN_ONE_IN = 20
};

static int rounds;
__attribute__ ((used)) static volatile int ticks;
static volatile int spinning, stop;

static void
scan (void)
{
  static struct request request;
  char answer;
  request.pid = getpid ();
#ifdef __CCFI_PINNED__
  request.pinned = 1;
  read_inverted_key (request.inverted_key);
#endif
  CHECK (write (REQUEST_FD, &request, sizeof request) == sizeof request);
  while (read (ANSWER_FD, &answer, 1) != 1)
    ;
}

/* It spends most of its time on the MACs of returns and of pointers.  */
OPAQUE static int
work (int depth)
{
  static __thread struct
  {
    int (*next) (int);
  } job;
  HIDE (&job)->next = work;
  return depth ? HIDE (&job)->next (depth - 1) * 3 % 7 : 1;
}

static void *
new_stack (void)
{
  void *stack = mmap (NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK (stack != MAP_FAILED);
  return stack;
}

static void
handle (int number, void (*handler) (int))
{
  struct sigaction action = { .sa_handler = handler, .sa_flags = SA_ONSTACK };
  CHECK (!sigaction (number, &action, NULL));
}

static void
work_until_signal (void)
{
  int before = ticks;
  CHECK (!sigaltstack (&(stack_t){ new_stack (), 0, STACK_SIZE }, NULL));
  setitimer (ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = 200 },
	     NULL);
  while (ticks == before)
    work (20);
}

static void
tick (int number)
{
  (void)number;
  work (2);
  ticks++;
}

static void
tick_and_scan (int number)
{
  if (ticks % SCAN_ONE_IN == 0)
    scan ();
  tick (number);
}

static void
storm (void)
{
  handle (SIGALRM, tick_and_scan);
  for (int i = 0; i < rounds; i++)
    work_until_signal ();
}

static sigjmp_buf out;

/* Two more signals arrive at once, on top of this one.  */
static void
stack_and_leave (int number)
{
  sigset_t both, old;
  sigemptyset (&both);
  sigaddset (&both, SIGUSR1);
  sigaddset (&both, SIGUSR2);
  sigprocmask (SIG_BLOCK, &both, &old);
  raise (SIGUSR1);
  raise (SIGUSR2);
  sigprocmask (SIG_SETMASK, &old, NULL);
  tick (number);
  if (ticks % 2)
    siglongjmp (out, 1);
}

static void
stacked (void)
{
  handle (SIGALRM, stack_and_leave);
  handle (SIGUSR1, tick_and_scan);
  handle (SIGUSR2, tick_and_scan);
  for (volatile int i = 0; i < rounds; i++)
    if (!sigsetjmp (out, 1))
      work_until_signal ();
}

static void *
spin (void *unused)
{
  /* Deep enough that the thread's exit will not reach its signal frames.  */
  HIDE ((char *)__builtin_alloca (STACK_SIZE / 4));
  pthread_setcanceltype (PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  for (spinning = 1; !stop;)
    work (20);
  return unused;
}

static void
with_threads (void (*disturb) (pthread_t))
{
  for (int i = 0; i < rounds / 2; i++)
    {
      pthread_t thread;
      pthread_attr_t attributes;
      pthread_attr_init (&attributes);
      pthread_attr_setstack (&attributes, new_stack (), STACK_SIZE);
      spinning = stop = 0;
      CHECK (!pthread_create (&thread, &attributes, spin, NULL));
      while (!spinning)
	usleep (100);
      disturb (thread);
      stop = 1;
      CHECK (!pthread_join (thread, NULL));
    }
}

static void
send_signal (pthread_t thread)
{
  int before = ticks;
  handle (SIGUSR1, tick);
  pthread_kill (thread, SIGUSR1);
  while (ticks == before)
    usleep (100);
}

static void
set_user (pthread_t thread)
{
  (void)thread;
  CHECK (!setuid (getuid ()));
}

static void
cancel (pthread_t thread)
{
  CHECK (!pthread_cancel (thread));
  usleep (1000);
}

static void
in_child (void)
{
  int status;
  if (fork () == 0)
    {
      storm ();
      scan ();
      _exit (0);
    }
  CHECK (wait (&status) > 0 && status == 0);
}

static void
load_library (void)
{
  void *library = dlopen ("./lazy.so", RTLD_LAZY);
  CHECK (library);
  long (*bind_lazily) (const char *) = dlsym (library, "bind_lazily");
  CHECK (work (3) < 7 && bind_lazily ("12") == 12);
  scan ();
  CHECK (!dlclose (library));
}

static void
dump_core (void)
{
  struct rlimit limit;
  storm ();
  getrlimit (RLIMIT_CORE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit (RLIMIT_CORE, &limit);
  abort ();
}

/* The scanner's own test: a handler that no trampoline comes before.  Each
   round leaves the frame of one step further, since some processors never take
   a timer's signal while a word of the key is in a register.  */
static void
bypass (void)
{
  enum
  {
    STEPS = 300
  };
  uintptr_t action[4] = { 0, SA_ONSTACK | 0x04000000 /* SA_RESTORER */ };
  __asm__ ("jmp 4f\n"
	   "1: decl ticks(%%rip); jg 2f; andl %2, %c3(%%rdx)\n"
	   "2: ret\n"
	   "3: mov $15, %%eax; syscall\n"
	   "4: lea 1b(%%rip), %0; lea 3b(%%rip), %1"
	   : "=r"(action[0]), "=r"(action[2])
	   : "i"(~TRAP_FLAG),
	     "i"(offsetof (ucontext_t, uc_mcontext.gregs[REG_EFL])));
  CHECK (!syscall (SYS_rt_sigaction, SIGTRAP, action, NULL, 8));
  for (int steps = 1; steps <= STEPS; steps++)
    {
      CHECK (!sigaltstack (&(stack_t){ new_stack (), 0, STACK_SIZE }, NULL));
      ticks = steps;
      trace (1);
      while (ticks > 0)
	work (20);
    }
}

int
main (int argc, char **argv)
{
  CHECK (argc == 3);
  const char *scene = argv[1];
  rounds = atoi (argv[2]);
  if (!strcmp (scene, "storm"))
    storm ();
  else if (!strcmp (scene, "stacked"))
    stacked ();
  else if (!strcmp (scene, "threads"))
    with_threads (send_signal);
  else if (!strcmp (scene, "setuid"))
    with_threads (set_user);
  else if (!strcmp (scene, "cancel"))
    with_threads (cancel);
  else if (!strcmp (scene, "fork"))
    in_child ();
  else if (!strcmp (scene, "dlopen"))
    load_library ();
  else if (!strcmp (scene, "core"))
    dump_core ();
  else if (!strcmp (scene, "bypass"))
    bypass ();
  else
    CHECK (!strcmp (scene, "start"));
  scan ();
}
