/* Destructors of attached data, and a callback sent through a local message.
   Needs: dbus-1 */
#include "common.h"
#include "entry.h"
#include <dbus/dbus.h>

static int released;

static void
release (struct entry *entry)
{
  CHECK_ENTRY (*entry);
  released++;
  dbus_free (entry);
}

OPAQUE static void
attach (DBusMessage *message, int slot, void *data, void *destructor)
{
  CHECK (dbus_message_set_data (message, slot, data,
				(DBusFreeFunction)destructor));
}

int
main (void)
{
  dbus_int32_t slot = -1;
  CHECK (dbus_message_allocate_data_slot (&slot));
  DBusMessage *message = dbus_message_new_signal ("/a", "a.b", "C");
  struct
  {
    int (*run) (int);
  } sent = { twice }, received = { NULL };
  CHECK (dbus_message_append_args (message, DBUS_TYPE_UINT64, &sent.run,
				   DBUS_TYPE_INVALID));
  DBusMessage *copy = dbus_message_copy (message);
  CHECK (dbus_message_get_args (copy, NULL, DBUS_TYPE_UINT64, &received.run,
				DBUS_TYPE_INVALID));
  CHECK (received.run (4) == 8);
  dbus_message_unref (copy);

  struct entry *entries = NULL;
  for (int i = 0; i < 20; i++)
    {
      entries = dbus_realloc (entries, (i + 1) * sizeof *entries);
      entries[i] = ENTRY (i);
      struct entry *one = dbus_new (struct entry, 1);
      *one = entries[i / 2];
      attach (message, slot, one, (void *)release);
      CHECK_ENTRY (*(struct entry *)dbus_message_get_data (message, slot));
    }
  dbus_free (entries);
  dbus_message_unref (message);
  dbus_message_free_data_slot (&slot);
  dbus_shutdown ();
  CHECK (released == 20);
}
