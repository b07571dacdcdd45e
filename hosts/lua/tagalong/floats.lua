-- LuaJIT's `tonumber` obeys the thread's floating-point mode, which a native library may have left flushing to zero or
-- rounding another way.

local ffi = require("ffi")

-- The names are this module's own, so that they cannot clash with a game's declarations.
ffi.cdef([[
int tagalong_fegetenv(void *environment) asm("fegetenv");
int tagalong_fesetenv(const void *environment) asm("fesetenv");
extern char tagalong_apple_default[1] asm("_FE_DFL_ENV");
extern char tagalong_bsd_default[1] asm("__fe_dfl_env");
unsigned tagalong_controlfp(unsigned mode, unsigned mask) asm("_controlfp");
]])

local C = ffi.C
local floats = {}

--- Calls a function, which must not raise an error, in the default mode.
---@type fun(convert: (fun(value: any): any), value: any): any
floats.in_default_mode = nil

if ffi.os == "Windows" then
  -- These are the bits for subnormals, rounding and exceptions. The default masks every exception.
  local MODE_BITS, DEFAULT_MODE = 0x0308031f, 0x0008001f

  function floats.in_default_mode(convert, value)
    local callers = C.tagalong_controlfp(0, 0)
    C.tagalong_controlfp(DEFAULT_MODE, MODE_BITS)
    local result = convert(value)
    C.tagalong_controlfp(callers, MODE_BITS)
    return result
  end
else
  -- `FE_DFL_ENV` is a variable's address on Apple's systems, Android and the BSDs, and -1 in glibc and musl.
  local default = ffi.cast("const void *", -1)
  for _, name in ipairs({ "tagalong_apple_default", "tagalong_bsd_default" }) do
    local exists, address = pcall(function() return C[name] end)
    if exists then default = address end
  end
  -- This is larger than any platform's `fenv_t`.
  local callers = ffi.new("uint64_t[16]")

  function floats.in_default_mode(convert, value)
    C.tagalong_fegetenv(callers)
    C.tagalong_fesetenv(default)
    local result = convert(value)
    C.tagalong_fesetenv(callers)
    return result
  end
end

-- The trace compiler takes a conversion to be pure, and would be free to move it past a change of mode.
require("jit").off(floats.in_default_mode)

return floats
