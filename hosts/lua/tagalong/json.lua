-- Between Lua's values and the JSON that libtagalong speaks.
-- Numbers cross exactly, in every locale and floating-point mode.
-- Neither LuaJIT nor LÖVE comes with JSON, and Debian's lua-cjson and dkjson write only 14 digits of a number.

local ffi = require("ffi")
local floats = require((...):match("^(.*)json$") .. "floats")

local json = {}

-- Deeper than any type that the compiler accepts.
local MAX_DEPTH = 100
local EXACT_DIGITS = 15
local QUOTE, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_RECORD, CLOSE_RECORD = ('",[]{}'):byte(1, -1)
local UNESCAPED = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", ['"'] = '"', ["\\"] = "\\", ["/"] = "/" }
local ESCAPED = { ["\b"] = "\\b", ["\f"] = "\\f", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t", ['"'] = '\\"',
  ["\\"] = "\\\\" }
for byte = 0, 31 do
  ESCAPED[string.char(byte)] = ESCAPED[string.char(byte)] or ("\\u%04x"):format(byte)
end

--- The rules' `none`, where nil would leave a hole: in a list.
json.none = setmetatable({}, { __tostring = function() return "none" end })

-- The tables that `json.record` marked, each with the order of its keys or true.
local records = setmetatable({}, { __mode = "k" })

--- Marks a table as a record, though it is empty or has the keys 1, 2, 3 and so would be a list.
---@param fields table
---@param order (string|integer)[]? the keys to write first; the others follow in sorted order
---@return table fields
function json.record(fields, order)
  records[fields] = order or true
  return fields
end

---@param value any
---@return boolean
function json.is_int64(value)
  return type(value) == "cdata" and (ffi.istype("int64_t", value) or ffi.istype("uint64_t", value))
end

local function quote(text)
  return '"' .. text:gsub('[%z\1-\31"\\]', ESCAPED) .. '"'
end

local function digits(number)
  if number - number ~= 0 then error(tostring(number) .. " is not a finite number", 0) end
  return (("%.17g"):format(number):gsub(",", "."))
end

local function is_list(value)
  if records[value] then return false end
  local count = 0
  for _ in pairs(value) do
    count = count + 1
    if value[count] == nil then return false end
  end
  return true
end

local function key_name(key)
  if type(key) == "string" then return key end
  if type(key) == "number" then return digits(key) end
  error("a key is a string or a number, not a " .. type(key), 0)
end

local function by_name(left, right)
  return key_name(left) < key_name(right)
end

-- Never the order of `pairs`, which differs between runs.
local function keys_of(fields)
  local keys = {}
  for key in pairs(fields) do keys[#keys + 1] = key end
  local order, before = records[fields], by_name
  if type(order) == "table" then
    local rank = {}
    for index, key in ipairs(order) do rank[key] = index end
    before = function(left, right)
      if rank[left] == rank[right] then return by_name(left, right) end
      return (rank[left] or math.huge) < (rank[right] or math.huge)
    end
  end
  table.sort(keys, before)
  return keys
end

local function write(value, depth)
  local kind = type(value)
  if kind == "string" then return quote(value) end
  if kind == "number" then return digits(value) end
  if kind == "boolean" then return tostring(value) end
  if json.is_int64(value) then return tostring(value):match("^-?%d+") end
  if kind == "nil" or rawequal(value, json.none) then return "null" end
  if kind ~= "table" then error("the rules have no value for a " .. kind, 0) end
  if depth > MAX_DEPTH then error("a value is nested too deeply, or contains itself", 0) end

  local parts = {}
  if is_list(value) then
    for index, item in ipairs(value) do parts[index] = write(item, depth + 1) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for index, key in ipairs(keys_of(value)) do
    parts[index] = quote(key_name(key)) .. ":" .. write(value[key], depth + 1)
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

---@param value any
---@return string
function json.encode(value)
  return write(value, 0)
end

local function utf8(point)
  if point < 0x80 then return string.char(point) end
  local tail, room = "", 0x40
  repeat
    tail, point, room = string.char(0x80 + point % 0x40) .. tail, math.floor(point / 0x40), room / 2
  until point < room
  return string.char(0x100 - 2 * room + point) .. tail
end

-- Each reader takes a position, and gives a value and the position after it.

local function read_escape(text, at)
  if text:sub(at, at) ~= "u" then return UNESCAPED[text:sub(at, at)], at + 1 end
  local point = tonumber(text:sub(at + 1, at + 4), 16)
  if point < 0xd800 or point > 0xdbff then return utf8(point), at + 5 end
  return utf8(0x10000 + (point - 0xd800) * 0x400 + tonumber(text:sub(at + 7, at + 10), 16) - 0xdc00), at + 11
end

local function read_text(text, at)
  local parts
  while true do
    local stop = text:find('["\\]', at)
    local plain = text:sub(at, stop - 1)
    if text:byte(stop) == QUOTE then return parts and table.concat(parts) .. plain or plain, stop + 1 end
    parts = parts or {}
    parts[#parts + 1] = plain
    parts[#parts + 1], at = read_escape(text, stop + 1)
  end
end

local function next_mark(text, at)
  local byte = text:byte(at)
  if byte > 32 then return byte, at + 1 end
  return next_mark(text, at + 1)
end

local read

local function read_list(text, at, is_verbatim)
  local items, mark, after = {}, next_mark(text, at)
  if mark == CLOSE_LIST then return items, after end
  repeat
    items[#items + 1], at = read(text, at, is_verbatim)
    mark, at = next_mark(text, at)
  until mark ~= COMMA
  return items, at
end

local function read_record(text, at, is_verbatim)
  local fields, order = {}, is_verbatim and {} or nil
  local mark, key, value
  mark, at = next_mark(text, at)
  while mark ~= CLOSE_RECORD do
    key, at = read_text(text, at)
    value, at = read(text, select(2, next_mark(text, at)), is_verbatim)
    if order then order[#order + 1] = key end
    if order or value ~= json.none then fields[key] = value end
    mark, at = next_mark(text, at)
    if mark == COMMA then mark, at = next_mark(text, at) end
  end
  if order or next(fields) == nil then json.record(fields, order) end
  return fields, at
end

function read(text, start, is_verbatim)
  local mark, at = next_mark(text, start)
  if mark == QUOTE then return read_text(text, at) end
  if mark == OPEN_RECORD then return read_record(text, at, is_verbatim) end
  if mark == OPEN_LIST then return read_list(text, at, is_verbatim) end
  local word, after = text:match("^([%w.+-]+)()", at - 1)
  if word == "null" then return json.none, after end
  if word == "true" or word == "false" then return word == "true", after end
  -- A short whole number needs no rounding, so it is the same in every mode.
  if #word <= EXACT_DIGITS and word:find("^-?%d+$") then return tonumber(word), after end
  return floats.in_default_mode(tonumber, word), after
end

--- Reads JSON that libtagalong wrote or accepted. It does not look for mistakes.
---@param text string
---@param is_verbatim boolean? keep fields that are `none`, and the order of keys
---@return any
function json.decode(text, is_verbatim)
  return (read(text, 1, is_verbatim))
end

return json
