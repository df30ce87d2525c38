/* Hooks in the library's variables, keymaps that it copies, and commands.
   Needs: readline */
#include "common.h"
#include <readline/readline.h>

static rl_voidfunc_t *inherited_redisplay;
static const char *keys = "ab\017\n";
static int redisplays;

static int
next_key (UNUSED FILE *stream)
{
  return *keys ? *keys++ : EOF;
}

static int
no_typeahead (void)
{
  return 0;
}

static void
redisplay (void)
{
  redisplays++;
  inherited_redisplay ();
}

static int
shout (int count, UNUSED int key)
{
  return rl_named_function ("self-insert") (count, '!');
}

static int
start (void)
{
  Keymap map = rl_copy_keymap (rl_get_keymap ());
  map['x'].function (1, 'x');
  rl_bind_key_in_map ('\017', shout, map);
  map['\017'].function (1, 0);
  rl_function_of_keyseq ("\017", map, NULL) (1, 0);
  emacs_standard_keymap['y'].function (1, 'y');
  for (FUNMAP **command = funmap; *command; command++)
    if (strcmp ((*command)->name, "shout") == 0)
      (*command)->function (1, 0);
  rl_set_keymap (map);
  return 0;
}

int
main (void)
{
  setenv ("INPUTRC", "/dev/null", 1);
  rl_terminal_name = "dumb";
  rl_instream = fopen ("/dev/null", "r");
  rl_outstream = fopen ("/dev/null", "w");
  CHECK (rl_getc_function (rl_instream) == EOF);
  rl_getc_function = next_key;
  rl_input_available_hook = no_typeahead;
  inherited_redisplay = rl_redisplay_function;
  rl_initialize ();
  rl_redisplay_function = redisplay;
  rl_add_defun ("shout", shout, -1);
  rl_pre_input_hook = start;
  char *line = readline ("");
  CHECK (line && strcmp (line, "x!!y!ab!") == 0 && redisplays > 0);
  free (line);
  rl_deprep_term_function ();
}
