/* Keeps nginx's worker busy with handshakes, and looks for its two keys in the
   pages that it sends.

     PROGRAM NGINX ARGUMENT...  */
#include "needles.h"

#include <openssl/core_names.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

enum
{
  LONGEST = 256
};

static _Atomic int served[2];

static bool
fetch_page (SSL_CTX *context)
{
  static const char request[] = "GET /page.html HTTP/1.0\r\n\r\n";
  const struct sockaddr_un server = { AF_UNIX, "socket" };
  char answer[12];
  int connection = socket (AF_UNIX, SOCK_STREAM, 0);
  SSL *tls = SSL_new (context);
  bool good = !connect (connection, (const void *)&server, sizeof server)
	      && SSL_set_fd (tls, connection) && SSL_connect (tls) == 1
	      && SSL_write (tls, request, sizeof request - 1) > 0
	      && SSL_read (tls, answer, sizeof answer) == sizeof answer
	      && !memcmp (answer, "HTTP/1.1 200", sizeof answer);
  SSL_free (tls);
  close (connection);
  return good;
}

static void *
use_each_key (void *unused)
{
  SSL_CTX *context = SSL_CTX_new (TLS_client_method ());
  for (int kind = 0;; kind = !kind)
    {
      CHECK (SSL_CTX_set1_sigalgs_list (context, kind ? "ECDSA+SHA256"
						      : "RSA-PSS+SHA256"));
      served[kind] += fetch_page (context);
    }
  return unused;
}

static BIGNUM *
part_of (const char *path, const char *name)
{
  BIGNUM *part = NULL;
  FILE *file = fopen (path, "r");
  CHECK (file);
  CHECK (EVP_PKEY_get_bn_param (PEM_read_PrivateKey (file, NULL, NULL, NULL),
				name, &part));
  fclose (file);
  return part;
}

static const void *
digits (const BIGNUM *number)
{
  static unsigned char bytes[LONGEST];
  CHECK (BN_bn2lebinpad (number, bytes, sizeof bytes) > 0);
  return bytes;
}

static const void *
encoded (const BIGNUM *number)
{
  static unsigned char bytes[LONGEST];
  CHECK (BN_bn2bin (number, bytes) > 0);
  return bytes;
}

static const void *
line_of (const char *path, int number)
{
  static char line[LONGEST];
  FILE *file = fopen (path, "r");
  while (number--)
    CHECK (fgets (line, sizeof line, file));
  fclose (file);
  return line;
}

/* What Montgomery's multiplication keeps for MODULUS.  */
static BIGNUM *
squared_radix (const BIGNUM *modulus)
{
  BIGNUM *value = BN_new ();
  CHECK (BN_set_bit (value, 2 * BN_num_bits (modulus)));
  CHECK (BN_mod (value, value, modulus, BN_CTX_new ()));
  return value;
}

static void
derive (void)
{
  const char *rsa = "rsa.key";
  BIGNUM *prime = part_of (rsa, OSSL_PKEY_PARAM_RSA_FACTOR1);
  BIGNUM *scalar = part_of ("ecdsa.key", OSSL_PKEY_PARAM_PRIV_KEY);
  look_for ("exponent", digits (part_of (rsa, OSSL_PKEY_PARAM_RSA_D)));
  look_for ("first prime", digits (prime));
  look_for ("second prime",
	    digits (part_of (rsa, OSSL_PKEY_PARAM_RSA_FACTOR2)));
  look_for ("reduced exponent",
	    digits (part_of (rsa, OSSL_PKEY_PARAM_RSA_EXPONENT1)));
  look_for ("coefficient",
	    digits (part_of (rsa, OSSL_PKEY_PARAM_RSA_COEFFICIENT1)));
  look_for ("Montgomery's constant", digits (squared_radix (prime)));
  look_for ("ECDSA's scalar", digits (scalar));
  look_for ("encoded scalar", encoded (scalar));
  look_for ("text of its file", line_of ("ecdsa.key", 3));
}

int
main (int argc, char **argv)
{
  int pages[2], status;
  pthread_t client;
  CHECK (argc > 1 && pipe (pages) == 0);
  pid_t master = fork ();
  if (!master)
    {
      dup2 (pages[1], STDOUT_FILENO);
      close (pages[1]);
      setenv ("LD_PRELOAD", "./sender.so", 1);
      execv (argv[1], argv + 1);
      _exit (1);
    }
  close (pages[1]);
  derive ();
  signal (SIGPIPE, SIG_IGN);
  CHECK (pthread_create (&client, NULL, use_each_key, NULL) == 0);
  search (fdopen (pages[0], "r"));
  bool was_busy = served[0] && served[1];
  kill (master, SIGTERM);
  CHECK (wait (&status) == master && status == 0 && was_busy);
  fflush (stdout);
  _exit (0); /* Not while the client uses OpenSSL.  */
}
