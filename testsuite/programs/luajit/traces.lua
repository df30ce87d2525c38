-- Hot loops with side exits, callbacks through the FFI, and errors that unwind
-- through both.
local ffi = require "ffi"
ffi.cdef [[
  void qsort (void *, size_t, size_t, int (*) (const int *, const int *));
  int abs (int);
]]

local sum = 0
for i = 1, 100000 do
  sum = sum + (i % 7 == 0 and ffi.C.abs(-i) or #tostring(i))
  if i % 1000 == 0 and not pcall(error, "exit") then sum = sum + 1 end
end
print(sum)

local numbers = ffi.new("int[5]", 3, 1, 4, 1, 5)
ffi.C.qsort(numbers, 5, 4, function(a, b) return a[0] - b[0] end)
print(numbers[0], numbers[4])
print(pcall(ffi.C.qsort, numbers, 5, 4, function() error("inside", 0) end))
print(coroutine.wrap(function() return pcall(coroutine.yield, "yielded") end)())
print(("x"):rep(3):gsub("x", function() return select(2, pcall(error, "y")) end))
