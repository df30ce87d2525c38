// Callbacks and objects that libgomp shares with threads and copies for tasks.
// Needs: -fopenmp
#include "common.h"
#include "entry.h"
#include <functional>

struct Shape
{
  virtual int
  sides () const
  {
    return 0;
  }
  virtual ~Shape () = default;
};

struct Square : Shape
{
  int
  sides () const override
  {
    return 4;
  }
};

OPAQUE static int
sides (const Shape &shape)
{
  return shape.sides ();
}

int
main ()
{
  int (*run) (int) = HIDE (twice);
  entry record = ENTRY (1), last = ENTRY (0);
  Square square;
  std::function<int (int)> function = thrice;
  int total = 0;
#pragma omp parallel for num_threads(2) firstprivate(square) \
    lastprivate(last) reduction(+ : total)
  for (int i = 0; i < 8; i++)
    {
      last = ENTRY (i);
      total += run (1) + function (1) + sides (square);
    }
  CHECK (total == 72 && last.run (1) == 3);

#pragma omp parallel num_threads(2)
  {
    entry own = ENTRY (0);
#pragma omp single copyprivate(own)
    own = record;
    CHECK (own.run (1) == 3);
#pragma omp task firstprivate(run, record)
    CHECK (record.run (run (1)) == 6);
#pragma omp task firstprivate(square, function)
    CHECK (function (sides (square)) == 12);
#pragma omp taskloop firstprivate(own) num_tasks(4)
    for (int i = 0; i < 8; i++)
      CHECK (own.run (i) == 3 * i);
  }
}
