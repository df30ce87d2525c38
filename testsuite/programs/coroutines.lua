-- Yields across pcall, metamethods and iterators, which resume through
-- continuations that are stored in unions.
local function range(n)
  return coroutine.wrap(function() for i = 1, n do coroutine.yield(i) end end)
end
local sum = 0
for i in range(100000) do sum = sum + i end
print(sum)

local lazy = setmetatable({}, { __index = function(_, key) return coroutine.yield(key) end })
local worker = coroutine.create(function()
  print(pcall(function() error(lazy.first .. lazy.second, 0) end))
  local guard <close> = setmetatable({}, { __close = function() print("closed") end })
  coroutine.yield("waiting")
end)
for _, answer in ipairs({ "start", "a", "b" }) do print(coroutine.resume(worker, answer)) end
print(coroutine.close(worker), coroutine.status(worker))
