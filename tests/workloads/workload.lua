-- Exercises the Lua interpreter: calls, tables, strings, floats, coroutines, errors, the
-- collector and the compiler. Each part prints a digest of what it computed.

local seed = 12345
local function random(n)
  seed = seed * 6364136223846793005 + 1442695040888963407
  return (seed >> 33) % n
end

local function digest(text)
  local hash = 0xcbf29ce484222325
  for i = 1, #text do hash = (hash ~ text:byte(i)) * 0x100000001b3 end
  return string.format("%016x", hash)
end

local function ackermann(m, n)
  if m == 0 then return n + 1 end
  if n == 0 then return ackermann(m - 1, 1) end
  return ackermann(m - 1, ackermann(m, n - 1))
end
local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end
print("calls", ackermann(3, 7), fibonacci(29))

do
  local composite, count = {}, 0
  for i = 2, 1000000 do
    if not composite[i] then
      count = count + 1
      for j = i * i, 1000000, i do composite[j] = true end
    end
  end
  print("sieve", count)
end

do
  local values = {}
  for i = 1, 60000 do values[i] = random(1000000) end
  table.sort(values, function(a, b) return a > b end)
  for _ = 1, 100 do table.insert(values, random(#values) + 1, table.remove(values, 1 + random(#values - 1))) end
  print("sort", digest(table.concat(values, ",", 1, 20000)))
end

do
  local function tree(depth) return depth == 0 and {} or {tree(depth - 1), tree(depth - 1)} end
  local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end
  for _, mode in ipairs {"generational", "incremental"} do
    collectgarbage(mode)
    local kept, total = tree(12), 0
    for _ = 1, 150 do total = total + size(tree(9)) end
    print("trees", mode, total + size(kept))
  end
  local weak, finalised = setmetatable({}, {__mode = "v"}), 0
  for i = 1, 1000 do weak[i] = setmetatable({}, {__gc = function() finalised = finalised + 1 end}) end
  collectgarbage()
  collectgarbage()
  print("weak", next(weak), finalised)
end

do
  local words, counts = {}, {}
  for i = 1, 60000 do words[i] = string.char(97 + random(26), 97 + random(8)):rep(1 + random(3)) .. random(40) end
  local text = table.concat(words, " ")
  for letters, digits in text:gmatch("(%a+)(%d+)") do counts[letters] = (counts[letters] or 0) + tonumber(digits) end
  local keys = {}
  for key, count in pairs(counts) do keys[#keys + 1] = ("%s=%05d"):format(key, count) end
  table.sort(keys)
  local swapped, replaced = text:gsub("(%a)(%a)", "%2%1")
  print("strings", digest(table.concat(keys)), replaced, digest(swapped:upper():reverse():sub(1, 50000)))
  print("patterns", ("f(a(b)c)d"):match("%b()"), ("THE (quick) fox"):find("%f[%a]%l+"), ("%q"):format("a\0\n\"\200"))
  print("utf8", utf8.len("häßlich €"), utf8.char(72, 228, 8364, 0x10ffff):byte(1, -1))
  print("pack", string.unpack("<i3>I7dfz", string.pack("<i3>I7dfz", -70000, 1 << 50, 0.1, 0.1, "end")))
end

do
  local inside = 0
  for y = -1, 1, 0.01 do
    for x = -2, 0.5, 0.01 do
      local re, im, steps = 0.0, 0.0, 0
      while steps < 80 and re * re + im * im < 4 do re, im, steps = re * re - im * im + x, 2 * re * im + y, steps + 1 end
      inside = inside + steps
    end
  end
  local n, a, b, trace = 110, {}, {}, 0
  for i = 1, n do
    a[i], b[i] = {}, {}
    for j = 1, n do a[i][j], b[i][j] = random(1000) / 7, math.sqrt(random(1000)) end
  end
  for i = 1, n do
    for j = 1, n do
      local sum, row = 0, a[i]
      for k = 1, n do sum = sum + row[k] * b[k][j] end
      trace = trace + sum % 3
    end
  end
  print("floats", inside, ("%.17g %a"):format(trace, trace))
  print("libm", ("%.10g %.10g %.10g %.10g %.10g"):format(math.sin(1e5), math.exp(20.5), math.log(3, 7), 2.5 ^ 7.25, math.atan(-1, -3)))
  print("edges", math.maxinteger + 1, math.mininteger // -1, -7 // 2, -7 % 3, 7.5 % -2, 1 // 0.0, 1 << 63, 1 << 64, 2 ^ 53 | 0)
  print("convert", math.tointeger(2 ^ 31), 1e15, 1e100, -0.0, tonumber("0x1.8p3"), tonumber("z", 36), math.maxinteger < 2 ^ 63)
end

do
  local function stage(source)
    return coroutine.wrap(function() for value in source do coroutine.yield(value * 3 % 1009) end end)
  end
  local pipeline = coroutine.wrap(function() for i = 1, 20000 do coroutine.yield(i) end end)
  for _ = 1, 5 do pipeline = stage(pipeline) end
  local sum, caught, closed = 0, 0, 0
  for value in pipeline do sum = sum + value end
  for i = 1, 30000 do
    local ok, problem = pcall(function()
      local guard <close> = setmetatable({}, {__close = function() closed = closed + 1 end})
      if i % 3 == 0 then error {code = i} end
    end)
    if not ok then caught = caught + problem.code end
  end
  local function overflow() return 1 + overflow() end
  print("control", sum, caught, closed, select(2, pcall(overflow)), select(2, pcall(string.rep)))
end

do
  local Vector = {}
  Vector.__index = Vector
  local function vector(x, y) return setmetatable({x = x, y = y}, Vector) end
  function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
  function Vector:turned() return vector(-self.y, self.x) end
  local position, step = vector(0, 0), vector(1, 2)
  for i = 1, 200000 do
    position = position + step
    if i % 7 == 0 then step = step:turned() end
  end
  print("objects", position.x, position.y)
end

do
  local operators = {"+", "-", "*", "&", "|", "~"}
  local function expression(depth)
    if depth == 0 then return random(2) == 0 and "x" or tostring(random(100000)) end
    return "(" .. expression(depth - 1) .. " " .. operators[1 + random(6)] .. " " .. expression(depth - 1) .. ")"
  end
  local result = 1
  for _ = 1, 300 do
    local compiled = assert(load("local x = ... return " .. expression(8)))
    result = result ~ load(string.dump(compiled, true), "dumped", "b")(result)
  end
  local file = assert(io.open("numbers.txt", "w+"))
  for i = 1, 10000 do file:write(i, " ", i / 8, "\n") end
  file:seek("set")
  local total = 0
  for a, b in file:lines("n", "n") do total = total + a + b end
  file:close()
  print("compiler", result, total, os.remove("numbers.txt"), os.date("!%Y-%m-%d %H:%M:%S %a %j", 1700000000))
end
