// Overrides, functors, and records that Qt's containers relocate.
// Needs: Qt6Core
#include "common.h"
#include "entry.h"
#include <QBuffer>
#include <QHash>
#include <QThread>
#include <QVariant>

struct Action
{
  int (*run) (int);
  QString name;
};
Q_DECLARE_TYPEINFO (Action, Q_RELOCATABLE_TYPE);

struct Device : QBuffer
{
  int writes = 0;
  qint64
  writeData (const char *data, qint64 size) override
  {
    writes++;
    return QBuffer::writeData (data, size);
  }
  void
  reset_count ()
  {
    writes = 0;
  }
};

int
main ()
{
  Device device;
  int closes = 0;
  QObject::connect (&device, &QIODevice::aboutToClose, [&] { closes++; });
  QObject::connect (&device, &QIODevice::aboutToClose, &device,
		    &Device::reset_count);
  device.open (QIODevice::WriteOnly);
  CHECK (device.write ("abc") == 3 && device.writes == 1);
  HIDE (&device)->close ();
  CHECK (closes == 1 && device.writes == 0);

  QThread *thread
      = QThread::create ([&] (int (*run) (int)) { closes = run (4); }, twice);
  thread->start ();
  CHECK (thread->wait () && closes == 8);
  CHECK (thread->metaObject ()->inherits (&QThread::staticMetaObject));
  delete thread;

  QMetaType text = QMetaType::fromName ("QString");
  QString empty;
  CHECK (text.iface ()->equals (text.iface (), &empty, &empty));
  QVariant first = QVariant::fromValue (ENTRY (1)), second = first;
  CHECK_ENTRY (second.value<entry> ());
  QVariant action = QVariant::fromValue (Action{ twice, "twice" });
  CHECK (QVariant (action).value<Action> ().run (1) == 2);

  QList<Action> actions;
  QList<entry> entries;
  QHash<int, entry> table;
  for (int i = 0; i < 100; i++)
    {
      actions.append ({ thrice, "thrice" });
      entries.append (ENTRY (i));
      table.insert (i, ENTRY (i));
    }
  actions.remove (3);
  entries.insert (5, ENTRY (7));
  for (int i = 0; i < 99; i++)
    CHECK (actions[i].run (1) == 3 && table[i].run (0) == entries[i].run (0));
}
