/* Callbacks that LuaJIT generates, and records that its FFI fills.
   Needs: luajit */
#include "common.h"
#include "entry.h"
#include <lauxlib.h>
#include <lualib.h>

struct plugin
{
  int (*given) (int);
  int (*made) (int);
  int (*found) (int);
};

static const char script[]
    = "local ffi = require 'ffi'\n"
      "ffi.cdef [[ int abs (int); typedef int (*fn) (int);\n"
      "  struct plugin { fn given, made, found; }; ]]\n"
      "local plugin, fail = ...\n"
      "plugin = ffi.cast ('struct plugin *', plugin)\n"
      "local sum = 0\n"
      "for i = 1, 1000 do sum = sum + plugin.given (i) end\n"
      "assert (not pcall (fail))\n"
      "plugin.made = function (n) return n + sum end\n"
      "plugin.found = ffi.C.abs\n"
      "return ffi.new ('fn[1]', plugin.given)";

static int
fail (lua_State *lua)
{
  return luaL_error (lua, "unwinds through hardened code");
}

OPAQUE static void
load (lua_State *lua, void *plugin)
{
  CHECK (luaL_loadstring (lua, script) == 0);
  lua_pushlightuserdata (lua, plugin);
  lua_pushcfunction (lua, fail);
  CHECK (lua_pcall (lua, 2, 1, 0) == 0);
}

int
main (void)
{
  lua_State *lua = luaL_newstate ();
  luaL_openlibs (lua);
  void *data;
  lua_Alloc allocate = lua_getallocf (lua, &data);
  allocate (data, allocate (data, NULL, 0, 8), 8, 0);

  struct plugin plugin = { twice, thrice, thrice };
  load (lua, &plugin);
  int (*const *array) (int) = lua_topointer (lua, -1);
  CHECK (array[0](4) == 8);
  CHECK (plugin.made (1) == 1001001 && plugin.found (-2) == 2);
  lua_close (lua);
}
