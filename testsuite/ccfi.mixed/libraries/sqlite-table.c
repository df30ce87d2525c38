/* A virtual table, whose module SQLite stores in our record.
   Needs: sqlite3 */
#include "common.h"
#include <sqlite3.h>

static struct table
{
  sqlite3_vtab base;
  sqlite3_vtab_cursor cursor;
  int (*value) (int);
  int row;
} table;

static int
attach (sqlite3 *db, void *value, UNUSED int count,
	UNUSED const char *const *words, sqlite3_vtab **result,
	UNUSED char **error)
{
  table.value = (int (*) (int))value;
  *result = &table.base;
  return sqlite3_declare_vtab (db, "create table t (x)");
}

static int
plan (UNUSED sqlite3_vtab *base, UNUSED sqlite3_index_info *info)
{
  return SQLITE_OK;
}

static int
keep (UNUSED void *object)
{
  return SQLITE_OK;
}

static int
begin (UNUSED sqlite3_vtab *base, sqlite3_vtab_cursor **cursor)
{
  *cursor = &table.cursor;
  return SQLITE_OK;
}

static int
filter (sqlite3_vtab_cursor *cursor, UNUSED int index, UNUSED const char *name,
	UNUSED int count, UNUSED sqlite3_value **values)
{
  table.row = 0;
  return cursor->pVtab->pModule->xNext (cursor);
}

static int
next (UNUSED sqlite3_vtab_cursor *cursor)
{
  table.row--;
  return SQLITE_OK;
}

static int
at_end (UNUSED sqlite3_vtab_cursor *cursor)
{
  return table.row < -3;
}

static int
column (sqlite3_vtab_cursor *cursor, sqlite3_context *context, UNUSED int n)
{
  sqlite3_result_int (context,
		      ((struct table *)cursor->pVtab)->value (table.row));
  return SQLITE_OK;
}

int
main (void)
{
  sqlite3_module module = { .xConnect = attach,
			    .xBestIndex = plan,
			    .xDisconnect = (int (*) (sqlite3_vtab *))keep,
			    .xOpen = begin,
			    .xClose = (int (*) (sqlite3_vtab_cursor *))keep,
			    .xFilter = filter,
			    .xNext = next,
			    .xEof = at_end,
			    .xColumn = column };
  sqlite3 *db;
  sqlite3_stmt *query;
  CHECK (sqlite3_open (":memory:", &db) == SQLITE_OK);
  sqlite3_create_module (db, "rows", &module, (void *)abs);
  sqlite3_prepare_v2 (db, "select sum (x) from rows", -1, &query, NULL);
  CHECK (sqlite3_step (query) == SQLITE_ROW
	 && sqlite3_column_int (query, 0) == 6);
  sqlite3_finalize (query);
  CHECK (sqlite3_close (db) == SQLITE_OK);
}
