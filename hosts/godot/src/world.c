// What the node's methods do.

#include "world.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "floats.h"
#include "json.h"
#include "packs.h"

static Variant fail(Call *call, const char *code, const char *message) {
    replace(&call->error, empty(DICTIONARY));
    put(&call->error, string("code"), string(code));
    put(&call->error, string("message"), string(message));
    return NULL_VARIANT;
}

static Variant fail_as_library(Call *call) { return fail(call, tagalong_error_code(), tagalong_error_message()); }

static bool has_failed(const Call *call) { return type_of(&call->error) != NIL; }

static Variant read_file(const Variant *path) {
    Variant classes = singleton("ClassDB"), class_name = string("FileAccess"), method = string("get_file_as_bytes");
    Variant bytes = CALL(&classes, "class_call_static", &class_name, &method, path);
    drop(classes), drop(class_name), drop(method);
    return bytes;
}

// The bytes last for as long as `keeper`, an array, does.
static TagalongBytes read_bytes(Call *call, const Variant *path, Variant *keeper) {
    Variant file = read_file(path);
    TagalongBytes contents;
    contents.bytes = items_of(&file, &contents.length);
    push(keeper, file);
    if (!contents.bytes) {
        Buffer message = {0};
        append(&message, "cannot read `");
        append_string(&message, path);
        append(&message, "`, or it is empty");
        fail(call, "unreadable", message.bytes);
        free(message.bytes);
    }
    return contents;
}

// With `add_ons`, an array of paths, the files are bundles. Gives NULL if it fails.
static TagalongPack *compile(Call *call, const Variant *add_ons) {
    const Variant *settings = call->node->settings;
    int64_t memory = as_int(&settings[MEMORY_BYTES]), time = as_int(&settings[TIME_MILLISECONDS]);
    if (memory < 0 || (uint64_t)memory > SIZE_MAX || time < 0 || time > UINT32_MAX) {
        fail(call, "bad-argument", "`memory_bytes` or `time_milliseconds` is out of range");
        return NULL;
    }
    TagalongOptions options = {(size_t)memory, (uint32_t)time, as_bool(&settings[NO_JIT])};
    Variant keeper = empty(ARRAY);
    size_t count = add_ons ? (size_t)size_of(add_ons) : 0;
    TagalongBytes game = read_bytes(call, &call->args[0], &keeper), *files = reallocate(NULL, count * sizeof *files);
    for (size_t index = 0; index < count && !has_failed(call); index++) {
        Variant path = item(add_ons, (int64_t)index);
        files[index] = read_bytes(call, &path, &keeper);
        drop(path);
    }
    TagalongPack *pack = NULL;
    if (!has_failed(call)) {
        pack = acquire_pack(game, add_ons ? files : NULL, count, options);
        if (!pack) fail_as_library(call);
    }
    free(files);
    drop(keeper);
    return pack;
}

// Takes the pack on if it `is_in_force`, and otherwise lets it go.
static Variant adopt(Call *call, TagalongPack *pack, bool is_in_force) {
    Node *node = call->node;
    if (!is_in_force) fail_as_library(call);
    release_pack(is_in_force ? node->pack : pack);
    if (!is_in_force) return NULL_VARIANT;
    node->pack = pack;
    replace(&node->settings[PACK_PATH], copy(&call->args[0]));
    drop(node->manifest);
    read_json(tagalong_pack_manifest(pack), &node->manifest);
    replace(&node->shapes, shapes_of(&node->manifest));
    add_signals(node);
    return boolean(true);
}

// A pack that lacks the language gives its source text.
static void prefer_language(TagalongWorld *world, const Variant *language) {
    Buffer tag = {0};
    append_string(&tag, language);
    if (tag.length) tagalong_set_language(world, tag.bytes);
    free(tag.bytes);
}

static bool begin(Node *node, const TagalongPack *pack) {
    TagalongWorld *world = tagalong_world_new(pack, (uint64_t)as_int(&node->settings[WORLD_SEED]));
    if (!world) return false;
    prefer_language(world, &node->settings[LANGUAGE]);
    tagalong_world_free(node->world);
    node->world = world;
    return true;
}

static Variant open_pack(Call *call) {
    TagalongPack *pack = compile(call, NULL);
    return pack ? adopt(call, pack, begin(call->node, pack)) : NULL_VARIANT;
}

static Variant link_pack(Call *call) {
    TagalongPack *pack = compile(call, &call->args[1]);
    return pack ? adopt(call, pack, begin(call->node, pack)) : NULL_VARIANT;
}

static Variant reload(Call *call) {
    TagalongPack *pack = compile(call, NULL);
    return pack ? adopt(call, pack, tagalong_reload(call->node->world, pack)) : NULL_VARIANT;
}

static Variant restart(Call *call) {
    return begin(call->node, call->node->pack) ? boolean(true) : fail_as_library(call);
}

// Makes a line of script of the arguments, and gives the answer's `key`.
static Variant ask(Call *call, const char *key) {
    Buffer line = {0};
    const char *problem = NULL;
    for (int index = 0; index < MOST_PARAMETERS && call->method->parameters[index].name && !problem; index++) {
        append(&line, index ? ",\"" : "{\"");
        append(&line, call->method->parameters[index].key);
        append(&line, "\":");
        problem = write_json(&line, &call->args[index]);
    }
    append(&line, "}");
    const char *json = problem ? NULL : tagalong_play(call->node->world, line.bytes);
    free(line.bytes);
    // The caller wrote no script, so the fault is in its arguments.
    if (!json && !problem && strcmp(tagalong_error_code(), "bad-script-line") == 0) problem = tagalong_error_message();
    if (!json) return problem ? fail(call, "bad-argument", problem) : fail_as_library(call);
    Variant answer;
    read_json(json, &answer);
    Variant wanted = field(&answer, key);
    drop(answer);
    return wanted;
}

static void shape(const Node *node, const char *list, const Variant *name, Variant *value) {
    Variant shapes = field(&node->shapes, list), found = lookup(&shapes, name);
    make_floats(value, &found);
    drop(shapes), drop(found);
}

static Variant outcomes_of(Call *call) {
    Variant outcomes = ask(call, "outcomes");
    for (int64_t index = 0, count = size_of(&outcomes); index < count; index++) {
        Variant outcome = item(&outcomes, index), name = field(&outcome, "name"), args = field(&outcome, "args");
        shape(call->node, "outcomes", &name, &args);
        drop(outcome), drop(name), drop(args);
    }
    return outcomes;
}

static Variant change(Call *call) {
    Variant outcomes = outcomes_of(call);
    if (!has_failed(call)) signal_outcomes(call->node, &outcomes);
    return outcomes;
}

static Variant shaped_value(Call *call, const char *list) {
    Variant value = ask(call, "value");
    shape(call->node, list, &call->args[0], &value);
    return value;
}

static Variant query(Call *call) { return shaped_value(call, "queries"); }

static Variant get_state(Call *call) { return shaped_value(call, "state"); }

static Variant actors(Call *call) { return ask(call, "value"); }

// With no pack yet, it waits for `open`.
static Variant set_language(Call *call) {
    if (call->node->world) drop(ask(call, "outcomes"));
    if (has_failed(call)) return NULL_VARIANT;
    set_setting(call);
    return boolean(true);
}

static Variant run(Call *call) {
    size_t count;
    const double *calls = items_of(&call->args[0], &count);
    const double *reply = tagalong_run(call->node->world, calls, count, &count);
    return reply ? packed(FLOATS, reply, count) : fail_as_library(call);
}

static Variant save(Call *call) {
    size_t length;
    const uint8_t *bytes = tagalong_save(call->node->world, &length);
    return bytes ? packed(BYTES, bytes, length) : fail_as_library(call);
}

static Variant restore(Call *call) {
    size_t length;
    const uint8_t *bytes = items_of(&call->args[0], &length);
    return tagalong_load(call->node->world, bytes, length) ? boolean(true) : fail_as_library(call);
}

static Variant restore_dropping_missing(Call *call) {
    size_t length;
    const uint8_t *bytes = items_of(&call->args[0], &length);
    const char *json = tagalong_load_dropping_missing(call->node->world, bytes, length);
    if (!json) return fail_as_library(call);
    Variant dropped;
    read_json(json, &dropped);
    return dropped;
}

static Variant digest(Call *call) {
    uint64_t hash;
    if (!tagalong_digest(call->node->world, &hash)) return fail_as_library(call);
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, hash);
    return string(digits);
}

// A line of script that chose a language has set the property.
static void note_language(Node *node, const char *played) {
    Variant line;
    read_json(played, &line);
    Variant tag = field(&line, "language");
    if (type_of(&tag) == STRING) replace(&node->settings[LANGUAGE], copy(&tag));
    drop(line), drop(tag);
}

static Variant play(Call *call) {
    Buffer line = {0};
    append_string(&line, &call->args[0]);
    bool is_whole = strlen(line.bytes) == line.length;
    const char *answer = is_whole ? tagalong_play(call->node->world, line.bytes) : NULL;
    if (answer) note_language(call->node, line.bytes);
    free(line.bytes);
    if (!is_whole) return fail(call, "bad-script-line", "this line is not JSON: it holds a zero byte");
    return answer ? string(answer) : fail_as_library(call);
}

static Variant to_json(Call *call) {
    Buffer json = {0};
    const char *problem = write_json(&json, &call->args[0]);
    Variant text = problem ? fail(call, "bad-argument", problem) : from_utf8(json.bytes, json.length);
    free(json.bytes);
    return text;
}

static Variant from_json(Call *call) {
    Buffer json = {0};
    Variant value;
    append_string(&json, &call->args[0]);
    if (!read_json(json.bytes, &value) || strlen(json.bytes) != json.length)
        fail(call, "bad-argument", "this is not JSON");
    free(json.bytes);
    return value;
}

static Variant version(Call *call) {
    (void)call;
    return string(tagalong_version());
}

static Variant set_cache(Call *call) {
    Variant settings = singleton("ProjectSettings"), path = CALL(&settings, "globalize_path", &call->args[0]);
    Buffer folder = {0};
    append_string(&folder, &path);
    bool worked = tagalong_set_cache(folder.length ? folder.bytes : NULL);
    free(folder.bytes);
    drop(settings), drop(path);
    return worked ? boolean(true) : fail_as_library(call);
}

static Variant get_manifest(Call *call) { return copy(&call->node->manifest); }

static Variant get_error(Call *call) { return copy(&call->node->last_error); }

Variant get_setting(Call *call) { return copy(&call->node->settings[call->method->setting]); }

Variant set_setting(Call *call) {
    replace(&call->node->settings[call->method->setting], copy(&call->args[0]));
    return NULL_VARIANT;
}

#define TAKES(count, ...) .required = count, .parameters = {__VA_ARGS__}
#define SETTING(which, name, type)                                                                                     \
    {"get_" name, get_setting, type, .kind = ACCESSOR, .setting = which}, {                                            \
        "set_" name, set_setting, NIL, TAKES(1, {name, type, NULL}), .kind = ACCESSOR, .setting = which                \
    }

const Method METHODS[] = {
    {"open", open_pack, BOOL, TAKES(1, {"path", STRING, NULL}), .kind = NEEDS_NODE},
    {"link", link_pack, BOOL, TAKES(1, {"path", STRING, NULL}, {"add_ons", ARRAY, NULL}), .kind = NEEDS_NODE},
    {"reload", reload, BOOL, TAKES(1, {"path", STRING, NULL})},
    {"restart", restart, .gives = BOOL},
    {"send", change, ARRAY, TAKES(1, {"event", STRING, "send"}, {"args", DICTIONARY, "args"})},
    {"preview", outcomes_of, ARRAY, TAKES(1, {"event", STRING, "preview"}, {"args", DICTIONARY, "args"})},
    {"advance", change, ARRAY, TAKES(1, {"ticks", INT, "advance"})},
    {"query", query, NIL, TAKES(1, {"name", STRING, "query"}, {"args", DICTIONARY, "args"})},
    {"get_state", get_state, NIL, TAKES(1, {"name", STRING, "get"}, {"actor", NIL, "actor"}, {"key", ARRAY, "key"})},
    {"set_state", change, ARRAY,
     TAKES(2, {"name", STRING, "set"}, {"value", NIL, "value"}, {"actor", NIL, "actor"}, {"key", ARRAY, "key"})},
    {"spawn", change, ARRAY,
     TAKES(1, {"name", STRING, "spawn"}, {"like", NIL, "like"}, {"stats", DICTIONARY, "stats"},
           {"tags", ARRAY, "tags"})},
    {"despawn", change, ARRAY, TAKES(1, {"actor", STRING, "despawn"})},
    {"tag", change, ARRAY, TAKES(2, {"actor", STRING, "actor"}, {"tag", STRING, "tag"})},
    {"untag", change, ARRAY, TAKES(2, {"actor", STRING, "actor"}, {"tag", STRING, "untag"})},
    {"actors", actors, ARRAY, TAKES(0, {"tag", NIL, "actors"})},
    {"run", run, FLOATS, TAKES(1, {"calls", FLOATS, NULL})},
    {"save", save, .gives = BYTES},
    {"restore", restore, BOOL, TAKES(1, {"save", BYTES, NULL})},
    {"restore_dropping_missing", restore_dropping_missing, ARRAY, TAKES(1, {"save", BYTES, NULL})},
    {"digest", digest, .gives = STRING},
    {"play", play, STRING, TAKES(1, {"line", STRING, NULL})},
    {"to_json", to_json, STRING, TAKES(1, {"value", NIL, NULL}), .kind = STATIC},
    {"from_json", from_json, NIL, TAKES(1, {"json", STRING, NULL}), .kind = STATIC},
    {"version", version, STRING, .kind = STATIC},
    {"set_cache", set_cache, BOOL, TAKES(1, {"folder", STRING, NULL}), .kind = STATIC},
    {"get_manifest", get_manifest, DICTIONARY, .kind = ACCESSOR},
    {"get_error", get_error, DICTIONARY, .kind = ACCESSOR},
    SETTING(PACK_PATH, "pack_path", STRING),
    SETTING(WORLD_SEED, "world_seed", INT),
    {"get_language", get_setting, STRING, .kind = ACCESSOR, .setting = LANGUAGE},
    {"set_language", set_language, BOOL, TAKES(1, {"language", STRING, "language"}), .kind = NEEDS_NODE,
     .setting = LANGUAGE},
    SETTING(NO_JIT, "no_jit", BOOL),
    SETTING(MEMORY_BYTES, "memory_bytes", INT),
    SETTING(TIME_MILLISECONDS, "time_milliseconds", INT),
    {0},
};

static void print_failure(const Call *call) {
    Variant code = field(&call->error, "code"), message = field(&call->error, "message");
    Buffer text = {0};
    append_string(&text, &message);
    append(&text, " (");
    append_string(&text, &code);
    append(&text, ")");
    engine.print_error(text.bytes, call->method->name, CLASS_NAME, 0, false);
    free(text.bytes);
    drop(code), drop(message);
}

Variant perform(Call *call) {
    const Method *method = call->method;
    bool keeps_error = method->kind == NEEDS_WORLD || method->kind == NEEDS_NODE;
    uint64_t id = keeps_error ? call->node->id : 0;
    Variant result =
        method->kind == NEEDS_WORLD && !call->node->world
            ? fail(call, "no-pack", "there is no pack: set `pack_path` before the node enters the tree, or call `open`")
            : method->perform(call);
    if (has_failed(call)) {
        replace(&result, empty(method->gives));
        print_failure(call);
        if (keeps_error) signal_failure(call->node, &call->error);
    }
    // Last, since handlers make calls of their own.
    if (keeps_error && is_alive(id))
        replace(&call->node->last_error, has_failed(call) ? copy(&call->error) : empty(DICTIONARY));
    for (int index = 0; index < MOST_PARAMETERS; index++) drop(call->args[index]);
    drop(call->error);
    return result;
}

void open_on_entering_tree(Node *node) {
    Variant is_empty = call_with(&node->settings[PACK_PATH], "is_empty", NULL, 0);
    if (node->world || as_bool(&is_empty)) return;
    Variant self = copy(&node->self), path = copy(&node->settings[PACK_PATH]);
    drop(CALL(&self, "open", &path));
    drop(self), drop(path);
}
