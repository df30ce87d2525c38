#include <nss.h>
#include <pwd.h>

enum nss_status
_nss_pinned_getpwuid_r (uid_t user, struct passwd *entry, /* NOLINT */
			const char *buffer, size_t size, const int *error)
{
  (void)buffer, (void)size, (void)error;
  *entry = (struct passwd){ .pw_name = "pinned", .pw_uid = user };
  return NSS_STATUS_SUCCESS;
}
