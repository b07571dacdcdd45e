// Calls a pack's core module, which wasm2c has turned into pack.c and pack.h. The structs here are the canonical ABI's
// layout of the types in pack.wit, on a little-endian machine.

#ifndef TAGALONG_CORE_H
#define TAGALONG_CORE_H

#include <fenv.h>
#include <stdbool.h>
#include <string.h>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

#include "pack.h"

// One instance is one game world.
typedef w2c_pack World;

// A string or list in the module's memory.
typedef struct {
    uint32_t address, length;
} Slice;

enum { NOTHING, BOOLEAN, INTEGER, NUMBER, TEXT, ITEMS, FIELDS };

typedef struct {
    _Alignas(8) uint8_t kind;
    _Alignas(8) union {
        uint8_t boolean;
        int64_t integer;
        double number;
        Slice text;
        uint32_t count; // Of the items or fields that follow.
    };
} Value;

typedef struct {
    Slice name;
    Value value;
} Field;

typedef struct {
    Slice name, args;
} Outcome;

// What a function returned. Its slices last until `release`, which must come before the next call.
typedef struct {
    bool failed;
    Slice value; // The error's code, if it failed.
    Slice message;
    uint32_t address;
    void (*cleanup)(World *, uint32_t);
} Result;

// The memory can move when it grows, so a pointer lasts only until the next call or `put`.
static inline void *view(World *world, Slice slice) { return w2c_pack_memory(world)->data + slice.address; }

// Copies items into the module. The call that is given the slice frees it.
static inline Slice put(World *world, const void *items, size_t count, size_t item_bytes, uint32_t align) {
    Slice slice = {align, count};
    if (count == 0) return slice;
    slice.address = w2c_pack_cabi_realloc(world, 0, 0, align, count * item_bytes);
    memcpy(view(world, slice), items, count * item_bytes);
    return slice;
}

static inline Slice put_text(World *world, const char *text) { return put(world, text, strlen(text), 1, 1); }

static inline Slice put_fields(World *world, const Field *fields, size_t count) {
    return put(world, fields, count, sizeof *fields, 8);
}

static inline Result read_result(World *world, uint32_t address, void (*cleanup)(World *, uint32_t)) {
    const struct {
        uint8_t failed;
        Slice value, message;
    } *found = view(world, (Slice){address, 0});
    return (Result){found->failed, found->value, found->message, address, cleanup};
}

static inline Result read_list(World *world, uint32_t address, void (*cleanup)(World *, uint32_t)) {
    return (Result){.value = *(Slice *)view(world, (Slice){address, 0}), .address = address, .cleanup = cleanup};
}

static inline void release(World *world, Result result) {
    if (result.cleanup) result.cleanup(world, result.address);
}

// wasm2c's spelling of `tagalong:pack/AREA@1.0.0#NAME`, and of the function that frees its result.
#define BARE_EXPORT(area, name) w2c_pack_tagalong0x3Apack0x2F##area##0x4010x2E00x2E00x23##name
#define CLEANUP(area, name) w2c_pack_cabi_post_tagalong0x3Apack0x2F##area##0x4010x2E00x2E00x23##name

// Changing the floating-point mode costs more than most calls, so this looks whether there is any need.
static inline bool is_default_float_mode(void) {
#if defined(__x86_64__) || defined(_M_X64)
    // The lowest six bits only record which exceptions have happened.
    return (_mm_getcsr() & ~0x3fu) == 0x1f80;
#elif defined(__aarch64__) && defined(__GNUC__)
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control == 0;
#else
    return false;
#endif
}

// A trap jumps here. wabt declares this in wasm-rt-impl.h, which need not be on a game's include path.
extern WASM_RT_THREAD_LOCAL wasm_rt_jmp_buf g_wasm_rt_jmp_buf;

typedef struct {
    fenv_t mode;
    wasm_rt_jmp_buf trap_handler;
} CallerState;

static inline void enter_default_float_mode(CallerState *caller) {
    caller->trap_handler = g_wasm_rt_jmp_buf;
    fegetenv(&caller->mode);
    fesetenv(FE_DFL_ENV);
#if defined(__x86_64__) || defined(_M_X64)
    // In mingw-w64, the call above resets only the x87 unit.
    _mm_setcsr(0x1f80);
#endif
}

static inline void restore_caller_state(const CallerState *caller) {
    fesetenv(&caller->mode);
    g_wasm_rt_jmp_buf = caller->trap_handler;
}

// A function of the WIT, run in the default floating-point mode. An engine may have left the thread flushing to zero or
// rounding another way, which would change the results.
#define EXPORT(area, name) export_##area##_##name

// A trap would jump past the code that gives the caller its mode back, so it is caught on the way and raised again.
#define DEFINE_EXPORT(type, area, name, parameters, arguments)                                                         \
    static inline type switching_##area##_##name parameters {                                                          \
        CallerState caller;                                                                                            \
        enter_default_float_mode(&caller);                                                                             \
        wasm_rt_trap_t trap = WASM_RT_SETJMP(g_wasm_rt_jmp_buf);                                                       \
        if (trap != WASM_RT_TRAP_NONE) {                                                                               \
            restore_caller_state(&caller);                                                                             \
            wasm_rt_trap(trap);                                                                                        \
        }                                                                                                              \
        type result = BARE_EXPORT(area, name) arguments;                                                               \
        restore_caller_state(&caller);                                                                                 \
        return result;                                                                                                 \
    }                                                                                                                  \
    static inline type EXPORT(area, name) parameters {                                                                 \
        return is_default_float_mode() ? BARE_EXPORT(area, name) arguments : switching_##area##_##name arguments;      \
    }

DEFINE_EXPORT(u32, game, manifest, (World *world), (world))
DEFINE_EXPORT(u32, game, start, (World *world, u64 seed), (world, seed))
DEFINE_EXPORT(u32, game, save, (World *world), (world))
DEFINE_EXPORT(u32, game, load, (World *world, u32 a, u32 b), (world, a, b))
DEFINE_EXPORT(u64, game, digest, (World *world), (world))
DEFINE_EXPORT(u32, named, send, (World *world, u32 a, u32 b, u32 c, u32 d), (world, a, b, c, d))
DEFINE_EXPORT(u32, named, preview, (World *world, u32 a, u32 b, u32 c, u32 d), (world, a, b, c, d))
DEFINE_EXPORT(u32, named, advance, (World *world, u64 ticks), (world, ticks))
DEFINE_EXPORT(u32, named, query, (World *world, u32 a, u32 b, u32 c, u32 d), (world, a, b, c, d))
DEFINE_EXPORT(u32, named, get, (World *world, u32 a, u32 b, u32 c, u32 d, u32 e, u32 f, u32 g),
              (world, a, b, c, d, e, f, g))
DEFINE_EXPORT(u32, named, set, (World *world, u32 a, u32 b, u32 c, u32 d, u32 e, u32 f, u32 g, u32 h, u32 i),
              (world, a, b, c, d, e, f, g, h, i))
DEFINE_EXPORT(u32, named, spawn, (World *world, u32 a, u32 b, u32 c, u32 d, u32 e, u32 f, u32 g, u32 h, u32 i),
              (world, a, b, c, d, e, f, g, h, i))
DEFINE_EXPORT(u32, named, despawn, (World *world, u32 a, u32 b), (world, a, b))
DEFINE_EXPORT(u32, named, tag, (World *world, u32 a, u32 b, u32 c, u32 d), (world, a, b, c, d))
DEFINE_EXPORT(u32, named, untag, (World *world, u32 a, u32 b, u32 c, u32 d), (world, a, b, c, d))
DEFINE_EXPORT(u32, named, actors, (World *world, u32 a, u32 b, u32 c), (world, a, b, c))
DEFINE_EXPORT(u32, packed, run, (World *world, u32 a, u32 b), (world, a, b))
DEFINE_EXPORT(u32, packed, run0x2Dshort, (World *world, u32 count, f64 a, f64 b, f64 c, f64 d, f64 e, f64 f),
              (world, count, a, b, c, d, e, f))

// Calls a function that returns a `result`. A string or list is two arguments, and an option three.
#define CALL(world, area, name, ...) read_result(world, EXPORT(area, name)(world, __VA_ARGS__), CLEANUP(area, name))

// Calls `manifest` or `save`, which cannot fail.
#define FETCH(world, name) read_list(world, EXPORT(game, name)(world), CLEANUP(game, name))

// Plays an event. The value is a list of `Outcome`.
static inline Result send_event(World *world, const char *event, const Field *args, size_t count) {
    Slice name = put_text(world, event), fields = put_fields(world, args, count);
    return CALL(world, named, send, name.address, name.length, fields.address, fields.length);
}

// Gives text in this language from now on. The value is one `Field`, whose text is the tag that was chosen.
static inline Result set_language(World *world, Slice tag) {
    Field argument = {put_text(world, "tag"), {TEXT, .text = tag}};
    Slice name = put_text(world, "language.choose"), fields = put_fields(world, &argument, 1);
    return CALL(world, named, query, name.address, name.length, fields.address, fields.length);
}

// A module from a compiler that had no add-ons lacks this function. Declared here, it need only link if it is called.
#ifndef TAGALONG_PLAIN_LOAD_ONLY
u32 BARE_EXPORT(game, load0x2Ddropping0x2Dmissing)(World *, u32, u32);
void CLEANUP(game, load0x2Ddropping0x2Dmissing)(World *, u32);
DEFINE_EXPORT(u32, game, load0x2Ddropping0x2Dmissing, (World *world, u32 a, u32 b), (world, a, b))
#endif

// Loads a save that `load` refuses with `missing-add-on`. The value is a list of `Slice`, each a text that says what went.
static inline Result load_dropping_missing(World *world, Slice save) {
#ifdef TAGALONG_PLAIN_LOAD_ONLY
    Result result = CALL(world, game, load, save.address, save.length);
    if (!result.failed) result.value = (Slice){0, 0};
    return result;
#else
    return CALL(world, game, load0x2Ddropping0x2Dmissing, save.address, save.length);
#endif
}

// Makes packed calls. The value is a list of `double`, which lasts until the next call.
static inline Result run_packed(World *world, const double *calls, size_t count) {
    Slice numbers = put(world, calls, count, sizeof *calls, 8);
    return read_result(world, EXPORT(packed, run)(world, numbers.address, numbers.length), NULL);
}

#endif
