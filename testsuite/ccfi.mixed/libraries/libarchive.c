/* Client callbacks, and tables of the library's own functions as in bsdtar.
   Needs: libarchive */
#include "common.h"
#include <archive.h>
#include <archive_entry.h>

static const struct codec
{
  int (*write) (struct archive *);
  int (*read) (struct archive *);
} codecs[]
    = { { archive_write_add_filter_gzip, archive_read_support_filter_gzip },
	{ archive_write_add_filter_none, archive_read_support_filter_none } };

struct store
{
  void (*on_close) (struct store *);
  size_t size;
  int closes;
  char bytes[16384];
};

static void
count (struct store *store)
{
  store->closes++;
}

static la_ssize_t
put (UNUSED struct archive *archive, struct store *store, const void *data,
     size_t size)
{
  CHECK (store->size + size <= sizeof store->bytes);
  memcpy (store->bytes + store->size, data, size);
  store->size += size;
  return (la_ssize_t)size;
}

static la_ssize_t
get (UNUSED struct archive *archive, void *data, const void **block)
{
  struct store *store = data;
  size_t size = store->size;
  store->size = 0;
  *block = store->bytes;
  return (la_ssize_t)size;
}

static int
finish (UNUSED struct archive *archive, void *store)
{
  ((struct store *)store)->on_close (store);
  return ARCHIVE_OK;
}

int
main (void)
{
  static struct store store = { .on_close = count };
  for (const struct codec *codec = HIDE (codecs); codec < codecs + 2; codec++)
    {
      struct archive *out = archive_write_new (), *in = archive_read_new ();
      CHECK (codec->write (out) == ARCHIVE_OK
	     && codec->read (in) == ARCHIVE_OK);
      archive_write_set_format_ustar (out);
      archive_write_open (out, &store, NULL, (archive_write_callback *)put,
			  finish);
      struct archive_entry *entry = archive_entry_new ();
      archive_entry_set_pathname (entry, "name");
      archive_entry_set_filetype (entry, AE_IFREG);
      archive_entry_set_size (entry, 0);
      CHECK (archive_write_header (out, entry) == ARCHIVE_OK);
      archive_entry_free (entry);
      archive_write_free (out);

      archive_read_support_format_tar (in);
      CHECK (archive_read_open (in, &store, NULL, get, finish) == ARCHIVE_OK);
      CHECK (archive_read_next_header (in, &entry) == ARCHIVE_OK);
      CHECK (strcmp (archive_entry_pathname (entry), "name") == 0);
      archive_read_free (in);
    }
  CHECK (store.closes == 4);
}
