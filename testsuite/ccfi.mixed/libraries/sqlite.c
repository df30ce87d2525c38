/* A file system that wraps SQLite's own, and tables that it copies.
   Needs: sqlite3 */
#include "common.h"
#include "entry.h"
#include <sqlite3.h>

static sqlite3_vfs *real, wrapper;
static sqlite3_mem_methods memory;
static int opened, allocations;

static void *
allocate (int size)
{
  allocations++;
  return memory.xMalloc (size);
}

static int
open_file (UNUSED sqlite3_vfs *vfs, const char *name, sqlite3_file *file,
	   int flags, int *granted)
{
  opened++;
  return real->xOpen (real, name, file, flags, granted);
}

static void
apply (sqlite3_context *context, UNUSED int count, sqlite3_value **values)
{
  int (*outer) (int) = (int (*) (int))sqlite3_user_data (context);
  const struct entry *inner = sqlite3_value_pointer (values[0], "entry");
  sqlite3_result_int (context, outer (inner->run (inner->key)));
}

int
main (void)
{
  CHECK (sqlite3_config (SQLITE_CONFIG_GETMALLOC, &memory) == SQLITE_OK);
  sqlite3_mem_methods ours = memory;
  ours.xMalloc = allocate;
  sqlite3_config (SQLITE_CONFIG_MALLOC, &ours);
  sqlite3_config (SQLITE_CONFIG_GETMALLOC, &ours);
  ours.xFree (ours.xMalloc (8));
  CHECK (allocations == 1);

  real = sqlite3_vfs_find ("memdb");
  wrapper = *real;
  wrapper.zName = "wrapper";
  wrapper.xOpen = open_file;
  sqlite3_vfs_register (&wrapper, 0);
  sqlite3_vfs *unix_vfs = sqlite3_vfs_find ("unix");
  CHECK (((uid_t (*) (void))unix_vfs->xGetSystemCall (unix_vfs, "geteuid")) ()
	 == geteuid ());
  sqlite3 *db;
  CHECK (sqlite3_open_v2 ("/test", &db,
			  SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
			  "wrapper")
	 == SQLITE_OK);
  CHECK (sqlite3_exec (db, "create table t (x)", NULL, NULL, NULL) == 0);
  sqlite3_file *file;
  sqlite3_int64 size;
  sqlite3_file_control (db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
  CHECK (file->pMethods->xFileSize (file, &size) == 0 && size > 0 && opened);

  sqlite3_create_function (db, "apply", 1, SQLITE_UTF8, (void *)twice, apply,
			   NULL, NULL);
  struct entry *entry = sqlite3_malloc (sizeof *entry);
  *entry = ENTRY (5);
  entry = sqlite3_realloc (entry, 1 << 18);
  sqlite3_stmt *query;
  sqlite3_prepare_v2 (db, "select apply (?)", -1, &query, NULL);
  sqlite3_bind_pointer (query, 1, entry, "entry", sqlite3_free);
  CHECK (sqlite3_step (query) == SQLITE_ROW
	 && sqlite3_column_int (query, 0) == 30);
  sqlite3_finalize (query);
  CHECK (sqlite3_close (db) == SQLITE_OK);
}
