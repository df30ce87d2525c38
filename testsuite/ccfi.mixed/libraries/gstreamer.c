/* A transform that chains up, and the functions that pads hold.
   Needs: gstreamer-base-1.0 */
#include "common.h"
#include <gst/base/gstbasetransform.h>

typedef struct
{
  GstBaseTransform parent;
  GstPadChainFunction inherited;
} Tap;
typedef GstBaseTransformClass TapClass;
G_DEFINE_TYPE (Tap, tap, GST_TYPE_BASE_TRANSFORM)

static int events, buffers;

static gboolean
tap_event (GstBaseTransform *self, GstEvent *event)
{
  events++;
  return GST_BASE_TRANSFORM_CLASS (tap_parent_class)->sink_event (self, event);
}

static GstFlowReturn
tap_chain (GstPad *pad, GstObject *self, GstBuffer *buffer)
{
  buffers++;
  return ((Tap *)self)->inherited (pad, self, buffer);
}

static void
tap_init (Tap *self)
{
  self->inherited = GST_PAD_CHAINFUNC (self->parent.sinkpad);
  gst_pad_set_chain_function (self->parent.sinkpad, tap_chain);
}

static void
tap_class_init (TapClass *class)
{
  GstElementClass *element = GST_ELEMENT_CLASS (class);
  GstCaps *any = gst_caps_new_any ();
  gst_element_class_add_pad_template (
      element,
      gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, any));
  gst_element_class_add_pad_template (
      element, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, any));
  gst_caps_unref (any);
  class->sink_event = tap_event;
}

int
main (void)
{
  g_setenv ("GST_REGISTRY_DISABLE", "yes", TRUE);
  gst_init (NULL, NULL);
  GstElement *tap = g_object_new (tap_get_type (), NULL);
  GstPad *pad = GST_BASE_TRANSFORM_SINK_PAD (tap);
  CHECK (GST_ELEMENT_GET_CLASS (tap)->set_state (tap, GST_STATE_PLAYING));
  gst_pad_send_event (pad, gst_event_new_stream_start ("s"));
  GstSegment segment;
  gst_segment_init (&segment, GST_FORMAT_BYTES);
  gst_pad_send_event (pad, gst_event_new_segment (&segment));

  GstBuffer *buffer = gst_buffer_new_allocate (NULL, 16, NULL);
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  gst_memory_unref (memory->allocator->mem_copy (memory, 0, 8));
  GstMiniObject *copy = buffer->mini_object.copy (&buffer->mini_object);
  CHECK (gst_pad_chain (pad, buffer) == GST_FLOW_NOT_LINKED);
  CHECK (GST_PAD_CHAINFUNC (pad) (pad, GST_OBJECT (tap), GST_BUFFER (copy))
	 == GST_FLOW_NOT_LINKED);
  GST_PAD_EVENTFUNC (pad) (pad, GST_OBJECT (tap), gst_event_new_eos ());
  CHECK (events == 3 && buffers == 2);
  gst_element_set_state (tap, GST_STATE_NULL);
  gst_object_unref (tap);
}
