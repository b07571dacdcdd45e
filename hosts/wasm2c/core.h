// Calls a pack's core module, which wasm2c has turned into pack.c and pack.h. The structs here are the canonical ABI's
// layout of the types in pack.wit, on a little-endian machine.

#ifndef TAGALONG_CORE_H
#define TAGALONG_CORE_H

#include <stdbool.h>
#include <string.h>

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
#define EXPORT(area, name) w2c_pack_tagalong0x3Apack0x2F##area##0x4010x2E00x2E00x23##name
#define CLEANUP(area, name) w2c_pack_cabi_post_tagalong0x3Apack0x2F##area##0x4010x2E00x2E00x23##name

// Calls a function that returns a `result`. A string or list is two arguments, and an option three.
#define CALL(world, area, name, ...) read_result(world, EXPORT(area, name)(world, __VA_ARGS__), CLEANUP(area, name))

// Calls `manifest` or `save`, which cannot fail.
#define FETCH(world, name) read_list(world, EXPORT(game, name)(world), CLEANUP(game, name))

// Plays an event. The value is a list of `Outcome`.
static inline Result send_event(World *world, const char *event, const Field *args, size_t count) {
    Slice name = put_text(world, event), fields = put_fields(world, args, count);
    return CALL(world, named, send, name.address, name.length, fields.address, fields.length);
}

// Makes packed calls. The value is a list of `double`, which lasts until the next call.
static inline Result run_packed(World *world, const double *calls, size_t count) {
    Slice numbers = put(world, calls, count, sizeof *calls, 8);
    return read_result(world, EXPORT(packed, run)(world, numbers.address, numbers.length), NULL);
}

#endif
