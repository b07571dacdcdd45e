#include "floats.h"

#if defined(__MINGW32__) && defined(__SSE__)
#include <xmmintrin.h>
#endif

fenv_t use_default_floats(void) {
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
#if defined(__MINGW32__) && defined(__SSE__)
    // There, that resets only the x87 unit. This masks every exception, and rounds to the nearest.
    _mm_setcsr(_MM_MASK_MASK);
#endif
    return callers;
}

// `named` holds the shape of each type that has one.
static Variant shape_of_type(const Variant *named, const Variant *declaration, const char *key) {
    Variant type = field(declaration, key), marks = string("?.");
    Variant name = CALL(&type, "rstrip", &marks), shape = lookup(named, &name);
    drop(type), drop(marks), drop(name);
    return shape;
}

// Puts each declaration's shape under its name. `key` is where it states its type, or NULL if it has fields.
static void add_shapes(Variant *shapes, const Variant *named, Variant declarations, const char *key) {
    for (int64_t index = 0, count = size_of(&declarations); index < count; index++) {
        Variant declaration = item(&declarations, index), name = field(&declaration, "name");
        Variant shape = key ? shape_of_type(named, &declaration, key) : lookup(shapes, &name);
        if (!key) {
            if (type_of(&shape) == NIL) shape = empty(DICTIONARY);
            add_shapes(&shape, named, field(&declaration, "fields"), "type");
        }
        put(shapes, name, shape);
        drop(declaration);
    }
    drop(declarations);
}

Variant shapes_of(const Variant *manifest) {
    Variant named = empty(DICTIONARY), records = field(manifest, "records");
    put(&named, string("number"), boolean(true));
    // A record may hold one that is declared after it, so each shape exists before any is filled.
    for (int64_t index = 0, count = size_of(&records); index < count; index++) {
        Variant record = item(&records, index);
        put(&named, field(&record, "name"), empty(DICTIONARY));
        drop(record);
    }
    add_shapes(&named, &named, records, NULL);

    static const char *const LISTS[][2] = {{"outcomes", NULL}, {"queries", "gives"}, {"state", "type"}};
    Variant all = empty(DICTIONARY);
    for (size_t index = 0; index < sizeof LISTS / sizeof *LISTS; index++) {
        Variant shapes = empty(DICTIONARY);
        add_shapes(&shapes, &named, field(manifest, LISTS[index][0]), LISTS[index][1]);
        put(&all, string(LISTS[index][0]), shapes);
    }
    drop(named);
    return all;
}

void make_floats(Variant *value, const Variant *shape) {
    Type type = type_of(value);
    if (type_of(shape) == NIL) return;
    if (type == INT) {
        // Past 2^53, the digits that JSON holds are only near the float.
        fenv_t callers = use_default_floats();
        replace(value, converted(FLOAT, value));
        fesetenv(&callers);
    }
    if (type != ARRAY && type != DICTIONARY) return;

    Variant keys = type == DICTIONARY ? call_with(value, "keys", NULL, 0) : NULL_VARIANT;
    for (int64_t index = 0, count = size_of(value); index < count; index++) {
        Variant key = type == ARRAY ? integer(index) : item(&keys, index);
        Variant inner = type == ARRAY ? copy(shape) : lookup(shape, &key);
        if (type_of(&inner) != NIL) {
            Variant part = CALL(value, "get", &key);
            make_floats(&part, &inner);
            drop(CALL(value, "set", &key, &part));
            drop(part);
        }
        drop(key), drop(inner);
    }
    drop(keys);
}
