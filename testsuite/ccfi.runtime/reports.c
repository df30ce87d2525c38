/* Where a report goes.  The argument names a scene, which runs in a child
   whose /dev/log is a socket of ours.  Needs root and a mount namespace.  */
#include "case.h"
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pty.h>
#include <regex.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>

enum
{
  NOBODY = 65534,
  DATA_FD = 9 /* A file of the program's own.  */
};

static void
first (void)
{
}

static void
second (void)
{
  __asm__ volatile ("nop");
}

static struct
{
  void (*run) (void);
} job, other;

OPAQUE static void
violate (void)
{
  job.run = first;
  other.run = second;
  POKE (&job.run, PEEK (&other.run));
  HIDE (&job)->run ();
}

static void
forbid (int number, unsigned answer)
{
  struct sock_filter rules[]
      = { BPF_STMT (BPF_LD | BPF_W | BPF_ABS, 0),
	  BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
	  BPF_STMT (BPF_RET | BPF_K, answer),
	  BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW) };
  /* As stock code would, which tells the runtime nothing.  */
  CHECK (!HIDE (prctl) (PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
			&(struct sock_fprog){ 4, rules }));
}

#define ALLOW(call)                                 \
  BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), \
      BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

/* What it takes to print and to die, and no more.  */
static struct sock_filter few_calls[]
    = { BPF_STMT (BPF_LD | BPF_W | BPF_ABS, 0),
	BPF_STMT (BPF_ST, 3),
	BPF_STMT (BPF_LDX | BPF_MEM, 3),
	BPF_STMT (BPF_LD | BPF_IMM, 0xfff),
	BPF_STMT (BPF_ALU | BPF_AND | BPF_X, 0),
	ALLOW (SYS_write),
	ALLOW (SYS_mmap),
	ALLOW (SYS_rt_sigprocmask),
	ALLOW (SYS_rt_sigaction),
	ALLOW (SYS_getpid),
	ALLOW (SYS_gettid),
	ALLOW (SYS_tgkill),
	ALLOW (SYS_exit_group),
	BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS) };
static struct sock_fprog sandbox
    = { sizeof few_calls / sizeof *few_calls, few_calls };

static void
confine_by_prctl (void)
{
  CHECK (!prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &sandbox));
}

static void
confine_by_seccomp (void)
{
  volatile unsigned operation = SECCOMP_SET_MODE_FILTER;
  CHECK (syscall (SYS_seccomp, operation, 0, NULL) < 0);
  CHECK (!syscall (SYS_seccomp, operation, 0, (uintptr_t)&sandbox));
}

static void
allow_only_write (void)
{
  struct sock_filter rules[]
      = { BPF_STMT (BPF_LD | BPF_W | BPF_ABS, 0), ALLOW (SYS_write),
	  BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS) };
  job.run = other.run = first;
  CHECK (!syscall (SYS_prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
		   &(struct sock_fprog){ 4, rules }));
}

static void
become_strict (void)
{
  job.run = other.run = first;
  CHECK (!prctl (PR_SET_SECCOMP, SECCOMP_MODE_STRICT));
}

static void
nothing (void)
{
}

static void
reuse_stderr (void)
{
  dup2 (DATA_FD, 2);
}

static void
reuse_and_confine (void)
{
  reuse_stderr ();
  confine_by_prctl ();
}

static void
close_stderr (void)
{
  close (2);
}

static void
kill_on_socket (void)
{
  forbid (SYS_socket, SECCOMP_RET_KILL_PROCESS);
}

static void
refuse_fstat (void)
{
  forbid (SYS_fstat, SECCOMP_RET_ERRNO | EACCES);
}

static void
use_up_descriptors (void)
{
  setrlimit (RLIMIT_NOFILE, &(struct rlimit){ 3, 3 });
}

static void
break_pipe (void)
{
  int ends[2];
  CHECK (!pipe (ends) && dup2 (ends[1], 2) == 2 && !close (ends[0]));
}

static void
forbid_growth (void)
{
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 0, 0 });
}

static void
drop_unseen (void)
{
  CHECK (!syscall (SYS_setuid, NOBODY));
}

/* The jail has a place for the log's path to lead to.  */
static void
become_daemon (void)
{
  closefrom (3);
  CHECK (!mkdir ("jail", 0777) && !mkdir ("jail/dev", 0777)
	 && !chmod ("jail/dev", 0777));
  CHECK (!chroot ("jail") && !setuid (NOBODY));
}

static void
take_over_descriptors (void)
{
  for (int fd = 3; fd < 1024; fd++)
    dup2 (DATA_FD, fd);
  drop_unseen ();
}

static void
rotate (void)
{
  CHECK (!rename ("audit", "audit.1"));
}

static void
run_out_of_memory (void)
{
  const size_t size = 1UL << 32, step = 1 << 20;
  char *space = mmap (0, size, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK (space != MAP_FAILED);
  setrlimit (RLIMIT_DATA, &(struct rlimit){ 1, 1 });
  for (size_t at = 0; at < size; at += step)
    ((__typeof__ (job) *)HIDE (space + at))->run = first;
}

enum place
{
  STDERR = 1,
  SYSLOG = 2,
  LOG = 4
};

#define AUDIT "mode=audit:log=/dev/audit"
static const struct scene
{
  const char *name, *options;
  void (*prepare) (void);
  int places, signal;
} scenes[] = {
  { "plain", "", nothing, STDERR | SYSLOG, SIGABRT },
  { "stream", "", nothing, STDERR | SYSLOG, SIGABRT },
  { "terminal", "", nothing, STDERR, SIGABRT },
  { "no-syslog", "syslog=0", nothing, STDERR, SIGABRT },
  { "syslog-again", "syslog=0:syslog=1", nothing, STDERR | SYSLOG, SIGABRT },
  { "reused-stderr", "", reuse_stderr, SYSLOG, SIGABRT },
  { "closed-stderr", "", close_stderr, SYSLOG, SIGABRT },
  { "no-socket", "", kill_on_socket, STDERR, SIGABRT },
  { "no-socket-in-audit", "mode=audit", kill_on_socket, STDERR, 0 },
  { "few-calls", "", confine_by_prctl, STDERR, SIGABRT },
  { "few-calls-in-audit", "mode=audit", confine_by_seccomp, STDERR, 0 },
  { "few-calls-and-reused-stderr", "", reuse_and_confine, 0, SIGABRT },
  { "only-write", "", allow_only_write, STDERR, SIGSYS },
  { "strict", "", become_strict, STDERR, SIGKILL },
  { "no-fstat", "", refuse_fstat, STDERR | SYSLOG, SIGABRT },
  { "no-descriptor", "", use_up_descriptors, STDERR | SYSLOG, SIGABRT },
  { "broken-pipe", "mode=audit", break_pipe, SYSLOG, 0 },
  { "size-limit", AUDIT, forbid_growth, SYSLOG, 0 },
  { "setuid", AUDIT, drop_unseen, LOG, 0 },
  { "daemon", AUDIT, become_daemon, LOG, 0 },
  { "reused-log", AUDIT, take_over_descriptors, STDERR | SYSLOG, 0 },
  { "rotated-log", AUDIT, rotate, LOG, 0 },
  { "no-memory", AUDIT, run_out_of_memory, STDERR | SYSLOG | LOG, SIGABRT },
};

/* Whether what can be read from FD matches PATTERN.  */
static int
has (int fd, const char *pattern)
{
  char text[4096] = "";
  regex_t compiled;
  fcntl (fd, F_SETFL, O_NONBLOCK);
  CHECK (!regcomp (&compiled, pattern, REG_EXTENDED));
  if (read (fd, text, sizeof text - 1) <= 0)
    return 0;
  if (regexec (&compiled, text, 0, 0, 0))
    {
      fprintf (stderr, "unexpected: %s\n", text);
      _exit (1);
    }
  return 1;
}

int
main (int argc, char **argv)
{
  if (argc == 1)
    {
      for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
	puts (scenes[i].name);
      return 0;
    }
  const struct scene *scene = scenes;
  while (strcmp (scene->name, argv[1]) != 0)
    scene++;
  if (argc == 3)
    {
      CHECK (!chdir ("/dev"));
      scene->prepare ();
      violate ();
      return 0;
    }

  int terminal = !strcmp (scene->name, "terminal"), reader, writer;
  int stream = !strcmp (scene->name, "stream");
  CHECK (!terminal || !openpty (&reader, &writer, 0, 0, 0));
  CHECK (!unshare (CLONE_NEWNS) && !mount (0, "/", 0, MS_REC | MS_PRIVATE, 0)
	 && !mount ("none", "/dev", "tmpfs", 0, "mode=755"));
  if (!terminal)
    {
      writer = creat ("/dev/errors", 0600);
      reader = open ("/dev/errors", O_RDONLY);
    }
  int logger = socket (AF_UNIX,
		       (stream ? SOCK_STREAM : SOCK_DGRAM) | SOCK_NONBLOCK, 0);
  const struct sockaddr_un address = { AF_UNIX, "/dev/log" };
  CHECK (!bind (logger, (const struct sockaddr *)&address, sizeof address)
	 && !chmod ("/dev/log", 0666) && (!stream || !listen (logger, 1)));
  CHECK (dup2 (creat ("/dev/data", 0600), DATA_FD) == DATA_FD);

  char options[100], pattern[300], today[20];
  snprintf (options, sizeof options, "CCFI_OPTIONS=%s", scene->options);
  time_t start = time (0);
  pid_t child = fork ();
  if (!child)
    {
      dup2 (writer, 2);
      execle (argv[0], argv[0], argv[1], "child", (char *)0,
	      (char *[]){ options, 0 });
      _exit (1);
    }
  int status;
  CHECK (wait (&status) == child && (status & ~WCOREFLAG) == scene->signal);

  /* Around midnight either day will do.  */
  const time_t day = 86400;
  strftime (today, sizeof today, start / day == time (0) / day ? "%F" : ".*",
	    gmtime (&start));
  const char *line
      = "ccfi: (corrupt function pointer .*, checked at .*<violate>"
	" \\[build-id c0ffee\\]|out of memory .*)\r?\n?$";
  snprintf (pattern, sizeof pattern,
	    "^<8[24]>reports\\[%d\\]: %sT..:..:..Z \\[build-id c0ffee\\] %s",
	    child, today, line);
  CHECK (has (reader, line) == !!(scene->places & STDERR));
  CHECK (has (stream ? accept (logger, 0, 0) : logger, pattern)
	 == !!(scene->places & SYSLOG));
  CHECK (has (open ("/dev/audit", O_RDONLY), line) == !!(scene->places & LOG));
  CHECK (lseek (DATA_FD, 0, SEEK_END) == 0);
}
