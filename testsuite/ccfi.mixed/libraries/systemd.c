/* An event loop, and a bus vtable on a bus that is never connected.
   Needs: libsystemd */
#include "common.h"
#include <systemd/sd-bus.h>
#include <systemd/sd-event.h>

struct service
{
  sd_event_destroy_t destroy;
  int (*finish) (sd_event *, int);
  int destroyed, calls;
};

static void
destroy (void *service)
{
  ((struct service *)service)->destroyed++;
}

static int
deferred (sd_event_source *source, void *data)
{
  struct service *service = data;
  return service->finish (sd_event_source_get_event (source), 7);
}

static int
ping (UNUSED sd_bus_message *call, void *service, UNUSED sd_bus_error *error)
{
  return ++((struct service *)service)->calls;
}

static const sd_bus_vtable methods[]
    = { SD_BUS_VTABLE_START (0), SD_BUS_METHOD ("Ping", "", "", ping, 0),
	SD_BUS_VTABLE_END };

int
main (void)
{
  struct service service = { .finish = sd_event_exit };
  sd_event *loop;
  sd_event_source *source;
  CHECK (sd_event_new (&loop) >= 0);
  CHECK (sd_event_add_defer (loop, &source, deferred, &service) >= 0);
  sd_event_source_set_destroy_callback (source, destroy);
  CHECK (sd_event_source_get_destroy_callback (source, &service.destroy) > 0);
  service.destroy (sd_event_source_get_userdata (source));
  CHECK (sd_event_loop (loop) == 7);
  sd_event_source_unref (source);
  sd_event_unref (loop);

  sd_bus *bus;
  sd_bus_slot *slot;
  sd_bus_destroy_t back;
  CHECK (sd_bus_new (&bus) >= 0);
  CHECK (sd_bus_add_object_vtable (bus, &slot, "/a", "a.b", methods, &service)
	 >= 0);
  sd_bus_slot_set_destroy_callback (slot, service.destroy);
  CHECK (sd_bus_slot_get_destroy_callback (slot, &back) > 0);
  back (&service);
  CHECK (HIDE (methods)[1].x.method.handler (NULL, &service, NULL) == 1);
  sd_bus_slot_unref (slot);
  sd_bus_unref (bus);
  CHECK (service.destroyed == 4);
}
