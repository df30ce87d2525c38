-- What scripts do: text, tables, closures, library calls and coroutines.
-- SPDX-License-Identifier: GPL-3.0-or-later

local seed = 1
local function random (limit)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 65536 % limit + 1
end

local function text ()
  local words = {}
  for i = 1, 60000 do
    local letters = {}
    for j = 1, random (4) + 1 do letters[j] = string.char (96 + random (12)) end
    words[i] = table.concat (letters)
  end
  local counts, distinct = {}, {}
  local prose = table.concat (words, " "):gsub ("a(%a)", string.upper)
  for word in prose:gmatch ("%a+") do
    if not counts[word] then distinct[#distinct + 1] = word end
    counts[word] = (counts[word] or 0) + 1
  end
  table.sort (distinct, function (a, b)
    if counts[a] ~= counts[b] then return counts[a] > counts[b] end
    return a < b
  end)
  return ("%d words, first %s"):format (#distinct, distinct[1])
end

local Tree = {}
Tree.__index = Tree
function Tree.new (depth)
  local below = depth > 0
  return setmetatable ({ below and Tree.new (depth - 1), below and Tree.new (depth - 1) }, Tree)
end
function Tree:size ()
  return self[1] and 1 + self[1]:size () + self[2]:size () or 1
end

local function primes (limit)
  local composite, count = {}, 0
  for n = 2, limit do
    if not composite[n] then
      count = count + 1
      for multiple = n * n, limit, n do composite[multiple] = true end
    end
  end
  return count
end

local function roots (limit)
  local sum = 0
  for n in coroutine.wrap (function () for i = 1, limit do coroutine.yield (i) end end) do
    sum = sum + math.floor (math.sqrt (n))
  end
  return sum
end

for _ = 1, 4 do
  print (text (), Tree.new (15):size (), primes (300000), roots (50000))
end
