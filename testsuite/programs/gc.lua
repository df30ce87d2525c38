-- Both collectors, with finalisers, weak tables, and files that hold a
-- function to close them.
for _, mode in ipairs({ "incremental", "generational" }) do
  collectgarbage(mode)
  local finalised, weak = 0, setmetatable({}, { __mode = "v" })
  local meta = { __gc = function() finalised = finalised + 1 end }
  local function litter()
    for i = 1, 50000 do
      weak[i % 100] = setmetatable({ string.rep("x", i % 200), ("a b"):gmatch("%a") }, meta)
    end
    for _ = 1, 100 do io.tmpfile():write("left open") end
  end
  litter()
  collectgarbage()
  collectgarbage()
  print(mode, finalised, next(weak))
end
