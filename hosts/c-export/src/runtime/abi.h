// The canonical ABI: how the types of pack.wit lie in a module's memory, and how its functions take and give them.
// Everything here may trap, so it runs only inside `guarded`.

#ifndef TAGALONG_ABI_H
#define TAGALONG_ABI_H

#include "instance.h"

// A string or list in the module's memory.
typedef struct {
    uint32_t address, length;
} Slice;

typedef enum { KIND_NOTHING, KIND_BOOLEAN, KIND_INTEGER, KIND_NUMBER, KIND_TEXT, KIND_ITEMS, KIND_FIELDS } Kind;

typedef struct {
    uint8_t kind, padding[7];
    union {
        uint8_t boolean;
        int64_t integer;
        double number;
        Slice text;
        // Of the items or fields that follow.
        uint32_t count;
    } as;
} Value;

typedef struct {
    Slice name;
    Value value;
} Field;

typedef struct {
    Slice name, args;
} Outcome;

// The memory moves when it grows, so a pointer lasts only until the next call or allocation.
static uint8_t *view(const Instance *instance, uint64_t address, uint64_t bytes) {
    if (address + bytes > instance->memory->size) tagalong_module_trap("it gave an address outside its memory");
    return instance->memory->data + address;
}

static Text view_list(const Instance *instance, Slice list, size_t item_bytes) {
    uint64_t bytes = (uint64_t)list.length * item_bytes;
    return text_at(view(instance, list.address, bytes), (size_t)bytes);
}

static Text view_text(const Instance *instance, Slice text) { return view_list(instance, text, 1); }

static void read_item(const Instance *instance, Slice list, uint32_t index, void *item, size_t bytes) {
    if (index >= list.length) tagalong_module_trap("it gave a malformed value");
    memcpy(item, view(instance, list.address + (uint64_t)index * bytes, bytes), bytes);
}

static void write_item(const Instance *instance, Slice list, uint32_t index, const void *item, size_t bytes) {
    memcpy(view(instance, list.address + (uint64_t)index * bytes, bytes), item, bytes);
}

// The call that is given the list frees it.
static Slice allocate_list(Instance *instance, size_t count, size_t item_bytes, uint32_t alignment) {
    if (count > INT32_MAX / item_bytes) tagalong_module_trap("it ran past its memory limit");
    Slice list = {alignment, (uint32_t)count};
    const uint32_t words[] = {0, 0, alignment, (uint32_t)(count * item_bytes)};
    if (count > 0) list.address = (uint32_t)instance->module->call(instance->state, TAGALONG_REALLOCATE, words);
    return list;
}

// For bytes and numbers, whose alignment is their size.
static Slice put_list(Instance *instance, const void *items, size_t count, uint32_t item_bytes) {
    Slice list = allocate_list(instance, count, item_bytes, item_bytes);
    if (count > 0) memcpy(view(instance, list.address, count * item_bytes), items, count * item_bytes);
    return list;
}

static Slice put_text(Instance *instance, Text text) { return put_list(instance, text.bytes, text.length, 1); }

typedef struct {
    size_t count;
    // `set` and `spawn` have the most.
    uint32_t words[9];
} Arguments;

static void pass_word(Arguments *arguments, uint32_t word) { arguments->words[arguments->count++] = word; }

static void pass_wide(Arguments *arguments, uint64_t number) {
    pass_word(arguments, (uint32_t)number);
    pass_word(arguments, (uint32_t)(number >> 32));
}

static void pass_slice(Arguments *arguments, Slice slice) {
    pass_word(arguments, slice.address);
    pass_word(arguments, slice.length);
}

// What a function returned. Its slices last until `release`, which must come before the next call.
typedef struct {
    TagalongFunction function;
    uint32_t address;
    bool failed;
    // The error's code, if it failed.
    Slice value;
    Slice message;
} Result;

static Result read_result(const Instance *instance, TagalongFunction function, uint32_t address) {
    Result result = {function, address, false, {0, 0}, {0, 0}};
    if (function == TAGALONG_MANIFEST || function == TAGALONG_SAVE) {
        memcpy(&result.value, view(instance, address, sizeof(Slice)), sizeof(Slice));
        return result;
    }
    struct {
        uint8_t failed;
        Slice value, message;
    } fallible;
    memcpy(&fallible, view(instance, address, sizeof fallible), sizeof fallible);
    result.failed = fallible.failed != 0;
    result.value = fallible.value;
    result.message = fallible.message;
    return result;
}

// `arguments` is NULL for a function that takes none.
static Result call(Instance *instance, TagalongFunction function, const Arguments *arguments) {
    uint64_t address = instance->module->call(instance->state, function, arguments ? arguments->words : NULL);
    return read_result(instance, function, (uint32_t)address);
}

static void release(Instance *instance, Result result) {
    instance->module->release(instance->state, result.function, result.address);
}

// Releases a result, and makes its error the thread's. Gives whether it had none.
static bool finish(Instance *instance, Result result) {
    if (result.failed) fail_with(view_text(instance, result.value), view_text(instance, result.message));
    release(instance, result);
    return !result.failed;
}

#endif
