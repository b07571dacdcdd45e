#include "variant.h"

#include <stdlib.h>
#include <string.h>

struct Engine engine;

void *reallocate(void *old, size_t size) {
    void *memory = realloc(old, size ? size : 1);
    if (!memory) abort();
    return memory;
}

void append_bytes(Buffer *buffer, const char *bytes, size_t length) {
    if (buffer->length + length >= buffer->room) {
        buffer->room = 2 * (buffer->length + length) + 64;
        buffer->bytes = reallocate(buffer->bytes, buffer->room);
    }
    memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length += length;
    buffer->bytes[buffer->length] = 0;
}

void append(Buffer *buffer, const char *text) { append_bytes(buffer, text, strlen(text)); }

void append_code_point(Buffer *buffer, uint32_t point) {
    static const uint8_t LEADS[] = {0, 0xc0, 0xe0, 0xf0};
    size_t tail = (size_t)(point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    char bytes[4];
    for (size_t index = tail; index > 0; index--, point >>= 6) bytes[index] = (char)(0x80 | (point & 0x3f));
    bytes[0] = (char)(LEADS[tail] | point);
    append_bytes(buffer, bytes, tail + 1);
}

void append_string(Buffer *buffer, const Variant *text) {
    Variant as_string = converted(STRING, text);
    Bare bare;
    engine.get_variant_to_type_constructor(STRING)(&bare, &as_string);
    int64_t length = engine.string_to_utf32_chars(&bare, NULL, 0);
    const uint32_t *points = length ? engine.string_operator_index_const(&bare, 0) : NULL;
    append(buffer, "");
    for (int64_t index = 0; index < length; index++) append_code_point(buffer, points[index]);
    drop_bare(STRING, &bare);
    drop(as_string);
}

Type type_of(const Variant *value) { return engine.variant_get_type(value); }

Variant copy(const Variant *value) {
    Variant result;
    engine.variant_new_copy(&result, value);
    return result;
}

void drop(Variant value) { engine.variant_destroy(&value); }

void replace(Variant *place, Variant value) {
    drop(*place);
    *place = value;
}

Variant empty(Type type) {
    Variant result = NULL_VARIANT;
    engine.variant_construct(type, &result, NULL, 0, &(CallError){0});
    return result;
}

Variant converted(Type type, const Variant *value) {
    if (type_of(value) == type) return copy(value);
    Variant result = NULL_VARIANT;
    engine.variant_construct(type, &result, &value, 1, &(CallError){0});
    return result;
}

Variant wrap(Type type, const void *bare) {
    Variant result = NULL_VARIANT;
    engine.get_variant_from_type_constructor(type)(&result, bare);
    return result;
}

static Variant wrap_and_drop(Type type, Bare *bare) {
    Variant result = wrap(type, bare);
    drop_bare(type, bare);
    return result;
}

Variant boolean(bool flag) { return wrap(BOOL, &flag); }

Variant integer(int64_t whole) { return wrap(INT, &whole); }

static bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

// The engine's own decoder drops a leading byte order mark and stops at a zero.
Variant from_utf8(const char *bytes, size_t length) {
    int64_t count = 0;
    for (size_t at = 0; at < length; at++) count += !is_continuation(bytes[at]);
    Bare bare;
    engine.string_new_with_utf8_chars(&bare, "");
    if (count > 0) {
        if (engine.string_resize(&bare, count + 1) != 0) abort();
        uint32_t *points = engine.string_operator_index(&bare, 0);
        int64_t made = 0;
        for (size_t at = 0; at < length; at++) {
            uint8_t byte = (uint8_t)bytes[at];
            if (!is_continuation(bytes[at]))
                points[made++] = byte & (byte < 0x80 ? 0x7f : byte < 0xe0 ? 0x1f : byte < 0xf0 ? 0x0f : 0x07);
            else if (made > 0) points[made - 1] = points[made - 1] << 6 | (byte & 0x3f);
        }
        points[count] = 0;
    }
    return wrap_and_drop(STRING, &bare);
}

Variant string(const char *text) { return from_utf8(text, strlen(text)); }

Variant packed(Type type, const void *items, size_t count) {
    Variant array = empty(type), size = integer((int64_t)count);
    if (count == 0) return array;
    Variant failure = CALL(&array, "resize", &size);
    if (as_int(&failure) != 0) abort();
    Bare bare;
    engine.get_variant_to_type_constructor(type)(&bare, &array);
    // Dropped first, so that writing does not copy.
    drop(array);
    if (type == BYTES) memcpy(engine.packed_byte_array_operator_index(&bare, 0), items, count);
    else memcpy(engine.packed_float64_array_operator_index(&bare, 0), items, count * sizeof(double));
    return wrap_and_drop(type, &bare);
}

bool as_bool(const Variant *value) {
    bool flag;
    engine.get_variant_to_type_constructor(BOOL)(&flag, value);
    return flag;
}

int64_t as_int(const Variant *value) {
    int64_t whole;
    engine.get_variant_to_type_constructor(INT)(&whole, value);
    return whole;
}

double as_float(const Variant *value) {
    double number;
    engine.get_variant_to_type_constructor(FLOAT)(&number, value);
    return number;
}

const void *items_of(const Variant *array, size_t *count) {
    *count = (size_t)size_of(array);
    if (*count == 0) return NULL;
    Type type = type_of(array);
    Bare bare;
    engine.get_variant_to_type_constructor(type)(&bare, array);
    const void *items = type == BYTES ? (const void *)engine.packed_byte_array_operator_index_const(&bare, 0)
                                      : engine.packed_float64_array_operator_index_const(&bare, 0);
    drop_bare(type, &bare);
    return items;
}

Bare string_name(const char *text) {
    Bare name;
    engine.string_name_new_with_latin1_chars(&name, text, false);
    return name;
}

void drop_bare(Type type, void *bare) {
    if (type >= STRING) engine.variant_get_ptr_destructor(type)(bare);
}

Variant call_with(const Variant *self, const char *method, const Variant *const *args, size_t count) {
    Bare name = string_name(method);
    Variant result = NULL_VARIANT;
    engine.variant_call(self, &name, args, (int64_t)count, &result, &(CallError){0});
    drop_bare(STRING_NAME, &name);
    return result;
}

Variant singleton(const char *class_name) {
    Bare name = string_name(class_name);
    void *object = engine.global_get_singleton(&name);
    drop_bare(STRING_NAME, &name);
    return wrap(OBJECT, &object);
}

int64_t size_of(const Variant *collection) {
    Variant size = call_with(collection, "size", NULL, 0);
    return type_of(&size) == INT ? as_int(&size) : 0;
}

Variant item(const Variant *array, int64_t index) {
    Variant result = NULL_VARIANT;
    engine.variant_get_indexed(array, index, &result, &(bool){0}, &(bool){0});
    return result;
}

void push(Variant *array, Variant value) {
    drop(CALL(array, "append", &value));
    drop(value);
}

Variant lookup(const Variant *dictionary, const Variant *key) {
    Variant result = NULL_VARIANT;
    if (type_of(dictionary) == DICTIONARY) engine.variant_get_keyed(dictionary, key, &result, &(bool){0});
    return result;
}

Variant field(const Variant *dictionary, const char *key) {
    Variant name = string(key), result = lookup(dictionary, &name);
    drop(name);
    return result;
}

void put(Variant *dictionary, Variant key, Variant value) {
    engine.variant_set_keyed(dictionary, &key, &value, &(bool){0});
    drop(key);
    drop(value);
}
