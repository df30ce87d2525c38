/* Functions that Lua hands back, and errors and yields across our frames.
   Needs: lua5.4 */
#include "common.h"
#include "entry.h"
#include <lauxlib.h>
#include <lualib.h>

static struct
{
  lua_Alloc allocate;
  void *data;
} heap;
static int hooked;

static void *
allocate (UNUSED void *data, void *block, size_t old, size_t size)
{
  return heap.allocate (heap.data, block, old, size);
}

static void
hook (UNUSED lua_State *lua, UNUSED lua_Debug *where)
{
  hooked++;
}

static int
resumed (lua_State *lua, UNUSED int status, lua_KContext run)
{
  lua_pushinteger (lua, ((int (*) (int))run) ((int)lua_tointeger (lua, -1)));
  return 1;
}

static int
apply (lua_State *lua)
{
  luaL_checktype (lua, 1, LUA_TUSERDATA);
  struct entry *entry = lua_touserdata (lua, 1);
  lua_pushinteger (lua, entry->run (entry->key));
  return lua_yieldk (lua, 1, (lua_KContext)entry->run, resumed);
}

int
main (void)
{
  lua_State *lua = luaL_newstate ();
  heap.allocate = lua_getallocf (lua, &heap.data);
  lua_setallocf (lua, allocate, NULL);
  luaL_openlibs (lua);
  lua_register (lua, "apply", apply);
  *(struct entry *)lua_newuserdatauv (lua, sizeof (struct entry), 0)
      = ENTRY (5);
  lua_setglobal (lua, "entry");
  CHECK (!luaL_dostring (lua, "assert (not pcall (apply, 1))\n"
			      "local step = coroutine.wrap (apply)\n"
			      "assert (step (step (entry)) == 45)\n"
			      "return io.open ('/dev/null'), math.abs"));
  lua_CFunction absolute = lua_tocfunction (lua, 2);
  lua_settop (lua, 1);

  luaL_Stream *stream = luaL_checkudata (lua, 1, LUA_FILEHANDLE);
  CHECK (stream->closef (lua) == 1);
  stream->closef = NULL;
  lua_settop (lua, 0);
  lua_pushinteger (lua, -3);
  CHECK (absolute (lua) == 1 && lua_tointeger (lua, -1) == 3);
  lua_sethook (lua, hook, LUA_MASKCALL, 0);
  lua_gethook (lua) (lua, NULL);
  CHECK (hooked == 1);
  lua_close (lua);
}
