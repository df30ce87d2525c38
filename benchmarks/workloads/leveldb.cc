// Fills a database in memory, reads it at random, and scans it.
// SPDX-License-Identifier: GPL-3.0-or-later

#include "leveldb/db.h"
#include "leveldb/env.h"
#include "leveldb/helpers/memenv.h"

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

static const unsigned keys = 100000;

static std::string
key (unsigned long number)
{
  return "key-" + std::to_string (number * 7919 % keys);
}

static void
require (const leveldb::Status &status)
{
  if (!status.ok ())
    std::abort ();
}

int
main ()
{
  std::unique_ptr<leveldb::Env> memory (
      leveldb::NewMemEnv (leveldb::Env::Default ()));
  leveldb::Options options;
  options.env = memory.get ();
  options.create_if_missing = true;
  leveldb::DB *opened = nullptr;
  require (leveldb::DB::Open (options, "/db", &opened));
  std::unique_ptr<leveldb::DB> db (opened);

  for (unsigned i = 0; i < keys; i++)
    require (db->Put ({}, key (i), std::string (20 + i % 160, 'v')));
  // Reads must not depend on how far the background thread has got.
  db->CompactRange (nullptr, nullptr);

  unsigned long bytes = 0;
  std::string value;
  for (unsigned i = 0; i < keys; i++)
    {
      require (db->Get ({}, key (i * 31UL), &value));
      bytes += value.size ();
    }
  for (int scan = 0; scan < 10; scan++)
    {
      std::unique_ptr<leveldb::Iterator> at (db->NewIterator ({}));
      for (at->SeekToFirst (); at->Valid (); at->Next ())
	bytes += at->key ().size () + at->value ().size ();
    }
  std::printf ("%lu\n", bytes);
}
