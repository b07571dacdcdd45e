// The little of Godot's extension interface that this node uses, as of Godot 4.5.

#ifndef ENGINE_H
#define ENGINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    NIL = 0,
    BOOL = 1,
    INT = 2,
    FLOAT = 3,
    STRING = 4,
    STRING_NAME = 21,
    OBJECT = 24,
    DICTIONARY = 27,
    ARRAY = 28,
    BYTES = 29,
    FLOATS = 33,
    LAST_PACKED_ARRAY = 38,
} Type;

// Room for a Variant of either precision. All zeros is null. Whoever is given one by value must `drop` it.
typedef struct {
    uint64_t words[5];
} Variant;

// Room for a String, StringName, Array, Dictionary or packed array outside a Variant.
typedef struct {
    uint64_t words[2];
} Bare;

typedef struct {
    enum { CALL_OK = 0, CALL_INVALID_ARGUMENT = 2, CALL_TOO_MANY = 3, CALL_TOO_FEW = 4 } error;
    int32_t argument, expected;
} CallError;

typedef struct {
    Type type;
    Bare *name, *class_name;
    uint32_t hint;
    Bare *hint_text;
    uint32_t usage;
} PropertyInfo;

typedef struct {
    Bare *name;
    void *method;
    void (*call)(void *method, void *instance, const Variant *const *args, int64_t count, Variant *result, CallError *);
    void (*typed_call)(void *method, void *instance, const void *const *args, void *result);
    uint32_t flags;
    bool has_result;
    PropertyInfo *result;
    int result_metadata;
    uint32_t parameter_count;
    PropertyInfo *parameters;
    int *parameter_metadata;
    uint32_t default_count;
    Variant **defaults;
} MethodInfo;

typedef struct {
    bool is_virtual, is_abstract, is_exposed, is_runtime;
    void *icon, *property_hooks[7];
    void (*notify)(void *instance, int32_t what, bool is_reversed);
    void *object_hooks[3];
    void *(*create)(void *data, bool should_finish);
    void (*destroy)(void *data, void *instance);
    void *reload_hook, *virtual_hooks[3], *data;
} ClassInfo;

typedef struct {
    int lowest_level;
    void *data;
    void (*begin)(void *data, int level), (*end)(void *data, int level);
} Initialization;

typedef void (*AnyFunction)(void);
typedef void (*Conversion)(void *to, const void *from);
typedef void (*Destructor)(void *bare);

#define ENGINE_FUNCTIONS(F)                                                                                            \
    F(void, print_error, (const char *, const char *function, const char *file, int32_t line, bool in_editor))         \
    F(void, variant_new_copy, (Variant *, const Variant *))                                                            \
    F(void, variant_destroy, (Variant *))                                                                              \
    F(Type, variant_get_type, (const Variant *))                                                                       \
    F(bool, variant_can_convert_strict, (Type from, Type to))                                                          \
    F(void, variant_construct, (Type, Variant *, const Variant *const *, int32_t, CallError *))                        \
    F(void, variant_call, (const Variant *, const Bare *, const Variant *const *, int64_t, Variant *, CallError *))    \
    F(void, variant_get_indexed, (const Variant *, int64_t, Variant *, bool *is_valid, bool *is_outside))              \
    F(void, variant_get_keyed, (const Variant *, const Variant *key, Variant *, bool *is_valid))                       \
    F(void, variant_set_keyed, (Variant *, const Variant *key, const Variant *, bool *is_valid))                       \
    F(Conversion, get_variant_from_type_constructor, (Type))                                                           \
    F(Conversion, get_variant_to_type_constructor, (Type))                                                             \
    F(Destructor, variant_get_ptr_destructor, (Type))                                                                  \
    F(void, string_new_with_utf8_chars, (Bare *, const char *))                                                        \
    F(int64_t, string_resize, (Bare *, int64_t))                                                                       \
    F(uint32_t *, string_operator_index, (Bare *, int64_t))                                                            \
    F(const uint32_t *, string_operator_index_const, (const Bare *, int64_t))                                          \
    F(int64_t, string_to_utf32_chars, (const Bare *, uint32_t *, int64_t))                                             \
    F(void, string_name_new_with_latin1_chars, (Bare *, const char *, bool is_static))                                 \
    F(uint8_t *, packed_byte_array_operator_index, (Bare *, int64_t))                                                  \
    F(const uint8_t *, packed_byte_array_operator_index_const, (const Bare *, int64_t))                                \
    F(double *, packed_float64_array_operator_index, (Bare *, int64_t))                                                \
    F(const double *, packed_float64_array_operator_index_const, (const Bare *, int64_t))                              \
    F(void *, global_get_singleton, (const Bare *))                                                                    \
    F(void, object_set_instance, (void *object, const Bare *class_name, void *instance))                               \
    F(uint64_t, object_get_instance_id, (const void *))                                                                \
    F(void *, object_get_instance_from_id, (uint64_t))                                                                 \
    F(void *, classdb_construct_object2, (const Bare *))                                                               \
    F(void, classdb_register_extension_class5, (void *, const Bare *, const Bare *parent, const ClassInfo *))          \
    F(void, classdb_register_extension_class_method, (void *, const Bare *, const MethodInfo *))                       \
    F(void, classdb_register_extension_class_property,                                                                 \
      (void *, const Bare *, const PropertyInfo *, const Bare *setter, const Bare *getter))                            \
    F(void, classdb_register_extension_class_signal,                                                                   \
      (void *, const Bare *, const Bare *name, const PropertyInfo *, int64_t))                                         \
    F(void, classdb_unregister_extension_class, (void *, const Bare *))

#define AS_MEMBER(result, name, parameters) result(*name) parameters;
extern struct Engine {
    ENGINE_FUNCTIONS(AS_MEMBER)
} engine;

#endif
