-- Finds libtagalong, and declares the functions of tagalong.h.

local ffi = require("ffi")

-- No named types: LuaJIT refuses to declare one twice, as reloading this module would.
ffi.cdef([[
const char *tagalong_version(void);
bool tagalong_set_cache(const char *folder);
const char *tagalong_error_code(void);
const char *tagalong_error_message(void);
void *tagalong_pack_new(const char *component, size_t length, const void *options);
void *tagalong_link(const char *game, size_t length, const void *add_ons, size_t count, const void *options);
void tagalong_pack_free(void *pack);
const char *tagalong_pack_manifest(const void *pack);
void *tagalong_world_new(const void *pack, uint64_t seed);
void tagalong_world_free(void *world);
const char *tagalong_play(void *world, const char *call);
const double *tagalong_run(void *world, const double *calls, size_t count, size_t *reply_count);
const uint8_t *tagalong_save(void *world, size_t *length);
bool tagalong_load(void *world, const char *save, size_t length);
const char *tagalong_load_dropping_missing(void *world, const char *save, size_t length);
bool tagalong_digest(void *world, uint64_t *digest);
bool tagalong_reload(void *world, const void *pack);

void *tagalong_dlopen(const char *path, int flags) asm("dlopen");
void *tagalong_load_library(const char *path) asm("LoadLibraryA");
]])

local FILE = ({ Windows = "tagalong.dll", OSX = "libtagalong.dylib" })[ffi.os] or "libtagalong.so"
-- A system that has the library installed for players has it only under its soname.
local FILES = ffi.os == "Linux" and { FILE, FILE .. ".1" } or { FILE }
local RTLD_LAZY = 1

-- Each ends in a slash, but for the empty one, which leaves the search to the system's loader.
local function folders()
  local chosen = os.getenv("TAGALONG_LIB")
  if chosen and chosen ~= "" then return { chosen .. "/" } end
  local love = rawget(_G, "love")
  if love and love.filesystem then
    -- A game is a folder, or an archive with the library beside it.
    return { love.filesystem.getSource() .. "/", love.filesystem.getSourceBaseDirectory() .. "/", "" }
  end
  local folder = debug.getinfo(1, "S").source:match("^@(.*)tagalong[/\\]native%.lua$")
  return folder and { folder == "" and "./" or folder, "" } or { "" }
end

-- A closing Lua state unloads its libraries before it runs the finalizers that call into them.
local function keep_loaded(path)
  if ffi.os == "Windows" then return ffi.C.tagalong_load_library(path) end
  return ffi.C.tagalong_dlopen(path, RTLD_LAZY)
end

local complaints = {}
for _, folder in ipairs(folders()) do
  for _, file in ipairs(FILES) do
    local found, library = pcall(ffi.load, folder .. file)
    if found then
      keep_loaded(folder .. file)
      return library
    end
    complaints[#complaints + 1] = library
  end
end
error(("cannot load %s: put it beside tagalong.lua, or set TAGALONG_LIB to its folder\n\t%s")
  :format(FILE, table.concat(complaints, "\n\t")), 0)
