// The contract between a pack's module and the runtime, which all the packs of a program share.

#ifndef TAGALONG_MODULE_H
#define TAGALONG_MODULE_H

#include "compiler.h"

#include "../tagalong_export.h"

#define TAGALONG_EXPORT_VERSION "@VERSION@"

enum { TAGALONG_PAGE_BYTES = 1 << 16, TAGALONG_SHORT_RUN = 6 };

// A module's memory. Every function of the module can reach it, so it also holds what they need to check the stack.
typedef struct {
    uint8_t *data;
    uint64_t size;
    size_t capacity, limit;
    uint32_t depth;
    // A function whose frame lies below this address traps.
    uintptr_t stack_floor;
} TagalongMemory;

// The functions of pack.wit, and the canonical ABI's allocator.
typedef enum {
    TAGALONG_REALLOCATE,
    TAGALONG_MANIFEST,
    TAGALONG_START,
    TAGALONG_SAVE,
    TAGALONG_LOAD,
    TAGALONG_LOAD_DROPPING_MISSING,
    TAGALONG_DIGEST,
    TAGALONG_SEND,
    TAGALONG_PREVIEW,
    TAGALONG_ADVANCE,
    TAGALONG_QUERY,
    TAGALONG_GET,
    TAGALONG_SET,
    TAGALONG_SPAWN,
    TAGALONG_DESPAWN,
    TAGALONG_TAG,
    TAGALONG_UNTAG,
    TAGALONG_ACTORS,
    TAGALONG_RUN
} TagalongFunction;

// `state` is one instance of the module: `state_bytes` bytes that start as zeros and never move.
typedef struct {
    // This comes first in every version, so that any runtime can read it.
    const char *version;
    size_t state_bytes;
    bool (*fuses_arithmetic)(void);
    TagalongMemory *(*memory)(void *state);
    void (*instantiate)(void *state);
    void (*destroy)(void *state);
    // An argument of 64 bits is two words, with the low one first.
    uint64_t (*call)(void *state, TagalongFunction function, const uint32_t *words);
    // Frees what a call returned.
    void (*release)(void *state, TagalongFunction function, uint32_t address);
    uint32_t (*run_short)(void *state, uint32_t count, const double *calls);
} TagalongModule;

#ifdef __cplusplus
extern "C" {
#endif

TagalongPack *tagalong_module_pack(const TagalongModule *module, const TagalongOptions *options);

// Ends the call that this thread is making, and loses its world.
NO_RETURN void tagalong_module_trap(const char *why);

// These trap if there is no memory. New bytes are zeros, and growing gives the number of pages that there were.
void *tagalong_module_allocate(size_t bytes);
uint32_t tagalong_module_grow(TagalongMemory *memory, uint64_t pages);

#ifdef __cplusplus
}
#endif

#endif
