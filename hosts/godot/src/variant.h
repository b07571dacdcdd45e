// Making, reading and calling Variants. A pointer lends one; passing or returning one by value hands it over.

#ifndef VARIANT_H
#define VARIANT_H

#include "engine.h"

#define NULL_VARIANT ((Variant){{0}})

// Bytes that grow as they are written, and always end in a zero.
typedef struct {
    char *bytes;
    size_t length, room;
} Buffer;

// Never NULL: like the engine, it ends the program when memory runs out.
void *reallocate(void *old, size_t size);
void append_bytes(Buffer *buffer, const char *bytes, size_t length);
void append(Buffer *buffer, const char *text);
void append_code_point(Buffer *buffer, uint32_t point);
// A String or StringName, as UTF-8.
void append_string(Buffer *buffer, const Variant *string);

Type type_of(const Variant *value);
Variant copy(const Variant *value);
void drop(Variant value);
void replace(Variant *place, Variant value);

Variant empty(Type type);
Variant converted(Type type, const Variant *value);
Variant wrap(Type type, const void *bare);
Variant boolean(bool flag);
Variant integer(int64_t whole);
Variant from_utf8(const char *bytes, size_t length);
Variant string(const char *text);
// BYTES or FLOATS.
Variant packed(Type type, const void *items, size_t count);

bool as_bool(const Variant *value);
int64_t as_int(const Variant *value);
double as_float(const Variant *value);
// The items of BYTES or FLOATS, which last as long as the array is unchanged. NULL if there are none.
const void *items_of(const Variant *array, size_t *count);

Bare string_name(const char *text);
void drop_bare(Type type, void *bare);

Variant call_with(const Variant *self, const char *method, const Variant *const *args, size_t count);
// CALL(&self, "method", &argument...)
#define CALL(self, method, ...)                                                                                        \
    call_with(self, method, (const Variant *[]){__VA_ARGS__},                                                          \
              sizeof((const Variant *[]){__VA_ARGS__}) / sizeof(Variant *))
// One of the engine's, such as ClassDB.
Variant singleton(const char *class_name);

int64_t size_of(const Variant *collection);
Variant item(const Variant *array, int64_t index);
void push(Variant *array, Variant value);
// Null if there is no such key, or no dictionary.
Variant lookup(const Variant *dictionary, const Variant *key);
Variant field(const Variant *dictionary, const char *key);
void put(Variant *dictionary, Variant key, Variant value);

#endif
