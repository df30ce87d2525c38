// Messages that the library lays out, and streams and closures of ours.
// Needs: protobuf
#include "common.h"
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/wrappers.pb.h>

namespace pb = google::protobuf;

struct Sink : pb::io::CopyingOutputStream
{
  std::string bytes;
  bool
  Write (const void *data, int size) override
  {
    bytes.append (static_cast<const char *> (data), size);
    return true;
  }
  void
  clear ()
  {
    bytes.clear ();
  }
};

int
main ()
{
  pb::Arena arena;
  Sink *sink = pb::Arena::Create<Sink> (&arena);
  const pb::Descriptor *type = pb::Int32Value::descriptor ();
  pb::DynamicMessageFactory factory;
  std::unique_ptr<pb::Message> dynamic (factory.GetPrototype (type)->New ());
  dynamic->GetReflection ()->SetInt32 (dynamic.get (), type->field (0), 7);
  {
    pb::io::CopyingOutputStreamAdaptor stream (sink);
    CHECK (dynamic->SerializeToZeroCopyStream (&stream));
    CHECK (HIDE (&stream)->ByteCount () == 2 && dynamic->ByteSizeLong () == 2);
  }

  pb::RepeatedPtrField<pb::Int32Value> values;
  for (int i = 0; i < 10; i++)
    CHECK (values.Add ()->ParseFromString (sink->bytes));
  pb::RepeatedPtrField<pb::Int32Value> copies = values;
  for (pb::Message &message : copies)
    {
      pb::Message *fresh = HIDE (&message)->New (&arena);
      fresh->CopyFrom (message);
      CHECK (fresh->GetTypeName () == type->full_name ()
	     && fresh->ByteSizeLong () == 2);
    }
  pb::Int32Value local;
  CHECK (HIDE (&local)->IsInitialized ());

  pb::NewCallback (sink, &Sink::clear)->Run ();
  CHECK (sink->bytes.empty ());
}
