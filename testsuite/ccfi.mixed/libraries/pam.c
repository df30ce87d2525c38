/* A conversation that PAM copies, and hands back as it does to a module.
   Needs: -lpam */
#include "common.h"
#include <security/pam_appl.h>

typedef void delay_function (int, unsigned, void *);
static int messages, delays;

static int
converse (int count, const struct pam_message **message,
	  struct pam_response **responses, void *expected)
{
  CHECK (count == 1 && strcmp (message[0]->msg, expected) == 0);
  messages++;
  *responses = calloc (1, sizeof **responses);
  return PAM_SUCCESS;
}

static void
delay (UNUSED int status, UNUSED unsigned time, UNUSED void *data)
{
  delays++;
}

OPAQUE static void
get (pam_handle_t *handle, int item, void *result)
{
  CHECK (pam_get_item (handle, item, result) == PAM_SUCCESS);
}

int
main (void)
{
  char directory[] = "pam-XXXXXX", path[32];
  CHECK (mkdtemp (directory));
  /* PAM logs the lack of a service "other", so ours has that name.  */
  snprintf (path, sizeof path, "%s/other", directory);
  FILE *file = fopen (path, "w");
  fputs ("auth optional pam_echo.so hello\nauth required pam_permit.so\n",
	 file);
  CHECK (fclose (file) == 0);

  pam_handle_t *handle;
  struct pam_conv ours = { converse, "hello" };
  CHECK (pam_start_confdir ("other", "test", &ours, directory, &handle)
	 == PAM_SUCCESS);
  CHECK (unlink (path) == 0 && rmdir (directory) == 0);
  pam_set_item (handle, PAM_FAIL_DELAY, (const void *)delay);
  CHECK (pam_authenticate (handle, 0) == PAM_SUCCESS && messages > 0);
  messages = delays = 0;

  const struct pam_conv *copy;
  get (handle, PAM_CONV, &copy);
  const struct pam_message *hello
      = &(struct pam_message){ PAM_TEXT_INFO, "hello" };
  struct pam_response *response;
  CHECK (copy->conv (1, &hello, &response, copy->appdata_ptr) == PAM_SUCCESS);
  free (response);
  delay_function *back;
  get (handle, PAM_FAIL_DELAY, &back);
  back (PAM_SUCCESS, 0, NULL);
  CHECK (messages == 1 && delays == 1);
  pam_end (handle, PAM_SUCCESS);
}
