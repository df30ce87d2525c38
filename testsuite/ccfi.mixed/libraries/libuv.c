/* Callbacks that the library stores in handles inside our own records.
   Needs: libuv */
#include "common.h"
#include "entry.h"
#include <uv.h>

struct task
{
  uv_timer_t timer;
  uv_work_t work;
  int (*run) (int);
  int value, closed;
};

static void
work (uv_work_t *request)
{
  struct task *task = request->data;
  task->value = task->run (task->value);
}

static void
closed (uv_handle_t *handle)
{
  ((struct task *)handle)->closed++;
}

static void
done (uv_work_t *request, int status)
{
  struct task *task = request->data;
  CHECK (status == 0);
  request->work_cb (request);
  uv_close ((uv_handle_t *)&task->timer, closed);
  task->timer.close_cb ((uv_handle_t *)&task->timer);
}

static void
expire (struct task *task)
{
  task->value++;
}

int
main (void)
{
  CHECK (uv_replace_allocator (malloc, realloc, calloc, free) == 0);
  uv_loop_t loop;
  CHECK (uv_loop_init (&loop) == 0);
  struct task task = { .run = twice };
  uv_timer_init (&loop, &task.timer);
  uv_timer_start (&task.timer, (uv_timer_cb)expire, 0, 0);
  task.timer.timer_cb (&task.timer);
  uv_run (&loop, UV_RUN_DEFAULT);
  task.work.data = &task;
  uv_queue_work (&loop, &task.work, work, done);
  uv_run (&loop, UV_RUN_DEFAULT);
  CHECK (task.value == 8 && task.closed == 2 && uv_loop_close (&loop) == 0);

  uv_lib_t library;
  CHECK (uv_dlopen ("libc.so.6", &library) == 0);
  CHECK (uv_dlsym (&library, "abs", (void **)&task.run) == 0);
  CHECK (task.run (-3) == 3);
  uv_dlclose (&library);

  uv_key_t key;
  uv_key_create (&key);
  uv_key_set (&key, (void *)thrice);
  task.run = (int (*) (int))uv_key_get (&key);
  CHECK (task.run (3) == 9);
  uv_key_delete (&key);
}
