-- Lua and C closures, and C functions as keys and metamethods.
local function counter(step)
  local n = 0
  return function() n = n + step; return n end
end
local all, total = {}, 0
for i = 1, 1000 do all[i] = counter(i) end
for _ = 1, 50 do
  for _, next_value in ipairs(all) do total = total + next_value() end
end
print(total)

for word in string.gmatch("every pointer has its tag", "%a+") do io.write(word:upper(), " ") end
print((string.gsub("abc", "%w", string.byte)))

local names = { [math.sin] = "sin", [math.max] = "max", [print] = "print" }
print(names[math.sin], names[math.max], names[print])
local proxy = setmetatable({}, { __index = rawequal, __len = rawlen })
print(proxy.missing, #proxy)
print(load(string.dump(function(a) return a * 2 end))(21))
