-- Errors unwind by longjmp, over many signed frames.
local function dive(n)
  if n == 0 then error({ code = 7 }) end
  return (string.gsub("x", "x", function() return dive(n - 1) end))
end
local caught = 0
for depth = 0, 60 do caught = caught + select(2, pcall(dive, depth)).code end
print(caught)

local function forever() return 1 + forever() end
print(select(2, pcall(forever)):match("stack overflow"))
print(xpcall(function() return {} + 1 end, function(message) return message:match("arithmetic") end))
print(load("return +"))

debug.sethook(function() error("out of time", 0) end, "", 1000)
print(pcall(function() while true do end end))
debug.sethook()
