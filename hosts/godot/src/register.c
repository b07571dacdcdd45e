// Tells the engine about the node, and passes its calls on.

#include <stdlib.h>

#include "packs.h"
#include "world.h"

enum { SCENE_LEVEL = 2 };
enum { NOTIFY_CREATED = 0, NOTIFY_ENTER_TREE = 10 };
enum { HINT_FILE = 13 };
enum { USAGE_DEFAULT = 6, USAGE_ANY_TYPE = 1 << 17 };
enum { METHOD_NORMAL = 1, METHOD_STATIC = 32 };

static void *library;
static Bare class_name;

static int parameter_count(const Method *method) {
    int count = 0;
    while (count < MOST_PARAMETERS && method->parameters[count].name) count++;
    return count;
}

static bool gives_nothing(const Method *method) { return method->perform == set_setting; }

static CallError check_arguments(const Method *method, const Variant *const *args, int64_t count) {
    if (count > parameter_count(method)) return (CallError){CALL_TOO_MANY, 0, parameter_count(method)};
    if (count < method->required) return (CallError){CALL_TOO_FEW, 0, method->required};
    for (int index = 0; index < count; index++) {
        Type type = method->parameters[index].type;
        if (type != NIL && !engine.variant_can_convert_strict(type_of(args[index]), type)) {
            return (CallError){CALL_INVALID_ARGUMENT, index, (int32_t)type};
        }
    }
    return (CallError){CALL_OK, 0, 0};
}

static void call_loosely(void *method, void *node, const Variant *const *args, int64_t count, Variant *result,
                         CallError *error) {
    Call call = {.node = node, .method = method};
    *error = check_arguments(method, args, count);
    if (error->error != CALL_OK) return;
    for (int index = 0; index < parameter_count(method); index++) {
        Type type = call.method->parameters[index].type;
        call.args[index] = index >= count ? empty(type)
                           : type == NIL  ? copy(args[index])
                                          : converted(type, args[index]);
    }
    Variant answer = perform(&call);
    engine.variant_destroy(result);
    engine.variant_new_copy(result, &answer);
    drop(answer);
}

// The caller has checked the types, and passes values outside their Variants.
static void call_typed(void *method, void *node, const void *const *args, void *result) {
    Call call = {.node = node, .method = method};
    for (int index = 0; index < parameter_count(method); index++) {
        Type type = call.method->parameters[index].type;
        call.args[index] = type == NIL ? copy(args[index]) : wrap(type, args[index]);
    }
    Variant answer = perform(&call);
    Type gives = call.method->gives;
    if (gives != NIL) {
        drop_bare(gives, result);
        engine.get_variant_to_type_constructor(gives)(result, &answer);
    } else if (!gives_nothing(method)) {
        engine.variant_destroy(result);
        engine.variant_new_copy(result, &answer);
    }
    drop(answer);
}

static void *create(void *data, bool should_finish) {
    (void)data;
    Bare parent = string_name("Node");
    void *object = engine.classdb_construct_object2(&parent);
    drop_bare(STRING_NAME, &parent);
    Node *node = reallocate(NULL, sizeof *node);
    *node = (Node){
        .self = wrap(OBJECT, &object),
        .id = engine.object_get_instance_id(object),
        .manifest = empty(DICTIONARY),
        .pending = empty(ARRAY),
        .last_error = empty(DICTIONARY),
    };
    for (const Method *method = METHODS; method->name; method++) {
        if (method->perform == get_setting) node->settings[method->setting] = empty(method->gives);
    }
    engine.object_set_instance(object, &class_name, node);
    Variant created = integer(NOTIFY_CREATED);
    if (should_finish) drop(CALL(&node->self, "notification", &created));
    return object;
}

static void destroy(void *data, void *instance) {
    (void)data;
    Node *node = instance;
    tagalong_world_free(node->world);
    release_pack(node->pack);
    for (int index = 0; index < SETTING_COUNT; index++) drop(node->settings[index]);
    drop(node->self), drop(node->manifest), drop(node->shapes);
    drop(node->signals), drop(node->pending), drop(node->last_error);
    free(node);
}

static void notify(void *node, int32_t what, bool is_reversed) {
    (void)is_reversed;
    if (node && what == NOTIFY_ENTER_TREE) open_on_entering_tree(node);
}

static PropertyInfo describe(const char *name, Type type, const char *hint_text) {
    Bare *texts = reallocate(NULL, 3 * sizeof *texts);
    texts[0] = string_name(name);
    texts[1] = string_name("");
    engine.string_new_with_utf8_chars(&texts[2], hint_text);
    return (PropertyInfo){type, &texts[0], &texts[1], 0, &texts[2], USAGE_DEFAULT | (type == NIL ? USAGE_ANY_TYPE : 0)};
}

static void forget(PropertyInfo description) {
    drop_bare(STRING_NAME, description.name);
    drop_bare(STRING_NAME, description.class_name);
    drop_bare(STRING, description.hint_text);
    free(description.name);
}

static void register_method(const Method *method) {
    int count = parameter_count(method), metadata[MOST_PARAMETERS] = {0};
    PropertyInfo result = describe("", method->gives, ""), parameters[MOST_PARAMETERS];
    Variant empties[MOST_PARAMETERS], *defaults[MOST_PARAMETERS];
    for (int index = 0; index < count; index++) {
        parameters[index] = describe(method->parameters[index].name, method->parameters[index].type, "");
        empties[index] = empty(method->parameters[index].type);
        defaults[index] = &empties[index];
    }
    Bare name = string_name(method->name);
    MethodInfo info = {
        .name = &name,
        .method = (void *)method,
        .call = call_loosely,
        .typed_call = call_typed,
        .flags = METHOD_NORMAL | (method->kind == STATIC ? METHOD_STATIC : 0),
        .has_result = !gives_nothing(method),
        .result = &result,
        .parameter_count = (uint32_t)count,
        .parameters = parameters,
        .parameter_metadata = metadata,
        .default_count = (uint32_t)(count - method->required),
        .defaults = defaults + method->required,
    };
    engine.classdb_register_extension_class_method(library, &class_name, &info);
    for (int index = 0; index < count; index++) forget(parameters[index]), drop(empties[index]);
    forget(result);
    drop_bare(STRING_NAME, &name);
}

static void register_property(const Method *getter, const Method *setter) {
    bool is_path = setter->setting == PACK_PATH;
    PropertyInfo property = describe(setter->parameters[0].name, getter->gives, is_path ? "*.wasm" : "");
    if (is_path) property.hint = HINT_FILE;
    Bare get = string_name(getter->name), set = string_name(setter->name);
    engine.classdb_register_extension_class_property(library, &class_name, &property, &set, &get);
    drop_bare(STRING_NAME, &get), drop_bare(STRING_NAME, &set);
    forget(property);
}

static void register_signal(const char *signal, PropertyInfo first, PropertyInfo second) {
    Bare name = string_name(signal);
    engine.classdb_register_extension_class_signal(library, &class_name, &name, (PropertyInfo[]){first, second}, 2);
    drop_bare(STRING_NAME, &name);
    forget(first), forget(second);
}

static void begin(void *data, int level) {
    (void)data;
    if (level != SCENE_LEVEL) return;
    class_name = string_name(CLASS_NAME);
    Bare parent = string_name("Node");
    // A runtime class does not run in the editor, so opening a scene there compiles nothing.
    ClassInfo info = {.is_exposed = true, .is_runtime = true, .notify = notify, .create = create, .destroy = destroy};
    engine.classdb_register_extension_class5(library, &class_name, &parent, &info);
    drop_bare(STRING_NAME, &parent);
    for (const Method *method = METHODS; method->name; method++) {
        register_method(method);
        // A property's setter follows its getter.
        if (method > METHODS && method[-1].perform == get_setting) register_property(method - 1, method);
    }
    register_signal("outcome", describe("name", STRING, ""), describe("args", DICTIONARY, ""));
    register_signal("failed", describe("code", STRING, ""), describe("message", STRING, ""));
}

static void end(void *data, int level) {
    (void)data;
    if (level != SCENE_LEVEL) return;
    engine.classdb_unregister_extension_class(library, &class_name);
    drop_bare(STRING_NAME, &class_name);
}

#define FIND(result, name, parameters)                                                                                 \
    if (!(engine.name = (result(*) parameters)find(#name))) return false;

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

EXPORTED bool tagalong_godot_init(AnyFunction (*find)(const char *), void *token, Initialization *initialization) {
    ENGINE_FUNCTIONS(FIND)
    library = token;
    *initialization = (Initialization){SCENE_LEVEL, NULL, begin, end};
    return true;
}
