-- Sorting, with comparisons in Lua and in C.
local seed, numbers, words = 1, {}, {}
for i = 1, 50000 do
  seed = (seed * 1103515245 + 12345) % 2147483648
  numbers[i], words[i] = seed, string.format("%x", seed)
end
table.sort(numbers, math.ult)
table.sort(words, function(a, b) return a > b end)
print(numbers[1], numbers[25000], numbers[50000], words[1], words[50000])
print(pcall(table.sort, { 3, 1, 2, 4, 5 }, function() return true end))
