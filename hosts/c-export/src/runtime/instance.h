// One instance of a module: its memory, and the guard around all work on it, which turns a trap into an error.

#ifndef TAGALONG_INSTANCE_H
#define TAGALONG_INSTANCE_H

#include <setjmp.h>

#include "floats.h"
#include "memory.h"
#include "module.h"
#include "stack.h"

// On these systems `setjmp` would also save the signal mask, with a system call.
#if defined(__APPLE__) || defined(__FreeBSD__) || defined(__ANDROID__)
#define SET_JUMP _setjmp
#define LONG_JUMP _longjmp
#else
#define SET_JUMP setjmp
#define LONG_JUMP longjmp
#endif

typedef struct {
    const TagalongModule *module;
    void *state;
    TagalongMemory *memory;
    // A trap left its memory in the middle of a call.
    bool is_lost;
} Instance;

// It may be left by a jump, so it must own nothing that only it would free.
typedef bool Work(Instance *instance, void *job);

static THREAD_LOCAL jmp_buf *trap_handler;

NO_RETURN static void abandon(const char *code, const char *message, const char *detail) {
    fail(code, message);
    extend_message(text_of(detail));
    LONG_JUMP(*trap_handler, 1);
}

NO_RETURN static void run_out_of_memory(void) {
    abandon("out-of-memory", "there is no memory for the world to grow, so it is lost", "");
}

void tagalong_module_trap(const char *why) { abandon("bad-component", "the component failed: ", why); }

void *tagalong_module_allocate(size_t bytes) {
    void *block = allocate_zeros(bytes);
    if (!block) run_out_of_memory();
    return block;
}

static bool set_capacity(TagalongMemory *memory, size_t capacity) {
    uint8_t *data = (uint8_t *)tagalong_realloc(memory->data, capacity);
    if (!data) return false;
    memory->data = data;
    memory->capacity = capacity;
    return true;
}

uint32_t tagalong_module_grow(TagalongMemory *memory, uint64_t pages) {
    size_t before = (size_t)memory->size;
    if (pages > (memory->limit - before) / TAGALONG_PAGE_BYTES) tagalong_module_trap("it ran past its memory limit");
    size_t size = before + (size_t)pages * TAGALONG_PAGE_BYTES;
    if (size > memory->capacity) {
        // Spare room saves copying the whole memory for each new page, but a world can do without it.
        size_t spare = before / 4 < memory->limit - size ? before / 4 : memory->limit - size;
        bool has_room = (spare > 0 && set_capacity(memory, size + spare)) || set_capacity(memory, size);
        if (!has_room) run_out_of_memory();
    }
    if (size > before) memset(memory->data + before, 0, size - before);
    memory->size = size;
    return (uint32_t)(before / TAGALONG_PAGE_BYTES);
}

static bool catching_traps(Instance *instance, Work *work, void *job) {
    jmp_buf handler;
    if (SET_JUMP(handler) != 0) {
        trap_handler = NULL;
        instance->is_lost = true;
        return false;
    }
    trap_handler = &handler;
    bool worked = work(instance, job);
    trap_handler = NULL;
    return worked;
}

static bool guarded(Instance *instance, Work *work, void *job) {
    if (instance->is_lost) return fail("bad-component", "this world was lost in an earlier call, and can only be freed");
    instance->memory->stack_floor = find_stack_floor();
    FloatMode caller;
    bool was_switched = enter_default_float_mode(&caller);
    bool worked = catching_traps(instance, work, job);
    if (was_switched) restore_float_mode(&caller);
    return worked;
}

static bool instantiate(Instance *instance, void *unused) {
    (void)unused;
    instance->module->instantiate(instance->state);
    return true;
}

// Whether or not this works, `close_instance` must follow.
static bool open_instance(Instance *instance, const TagalongModule *module, size_t memory_limit) {
    instance->module = module;
    instance->is_lost = false;
    instance->state = allocate_zeros(module->state_bytes);
    if (!instance->state) return no_memory_for_call();
    instance->memory = module->memory(instance->state);
    instance->memory->limit = memory_limit;
    return guarded(instance, instantiate, NULL);
}

static void close_instance(Instance *instance) {
    if (instance->state) instance->module->destroy(instance->state);
    tagalong_free(instance->state);
}

#endif
