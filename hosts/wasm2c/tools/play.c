// Turns each line of a script into one call of the module that this program is linked with.

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "../../c/tools/lines.h"
#include "../../c/tools/modes.h"
#include "print.h"
#include "tokens.h"

typedef struct {
    uint32_t present;
    Slice text;
} Option;

#define SLICE(slice) (slice).address, (slice).length
#define OPTION(option) (option).present, SLICE((option).text)

// A line's keys, each taken once. A key that is missing or has the wrong type spoils the line.
typedef struct {
    const Token *object;
    uint32_t taken;
    bool spoilt;
} Keys;

static const Token ABSENT = {.text = {"", 0}, .size = 1};

static const Token *optional(Keys *keys, const char *name, uint8_t kind) {
    const Token *token = field_of(keys->object, name);
    keys->taken += token != NULL;
    if (token && token->value.kind == kind) return token;
    keys->spoilt |= token && token->value.kind != NOTHING;
    return &ABSENT;
}

static const Token *required(Keys *keys, const char *name, uint8_t kind) {
    const Token *token = optional(keys, name, kind);
    keys->spoilt |= token == &ABSENT;
    return token;
}

static bool is_sound(const Keys *keys) { return !keys->spoilt && keys->taken == keys->object->value.count; }

static Slice lower_text(World *world, Text text) { return put(world, text.bytes, text.length, 1, 1); }

static Option lower_option(World *world, const Token *token) {
    return (Option){token != &ABSENT, lower_text(world, token->text)};
}

static Value lower_value(World *world, const Token *token) {
    return token->value.kind == TEXT ? (Value){TEXT, .text = lower_text(world, token->text)} : token->value;
}

static void *allocate(size_t count, size_t size) {
    void *items = calloc(count + 1, size);
    if (!items) perror("play"), exit(1);
    return items;
}

static Slice lower_fields(World *world, const Token *tokens, size_t count) {
    Field *fields = allocate(count, sizeof *fields);
    for (size_t index = 0; index < count; index++) {
        fields[index] = (Field){lower_text(world, tokens[index].name), lower_value(world, tokens + index)};
    }
    Slice slice = put_fields(world, fields, count);
    free(fields);
    return slice;
}

static Slice lower_keys(World *world, const Token *list) {
    Value *keys = allocate(list->value.count, sizeof *keys), *next = keys;
    for (const Token *key = list + 1; key < list + list->size; key += key->size) *next++ = lower_value(world, key);
    Slice slice = put(world, keys, list->value.count, sizeof *keys, 8);
    free(keys);
    return slice;
}

static Slice lower_names(World *world, const Token *list) {
    Slice *names = allocate(list->value.count, sizeof *names);
    for (uint32_t index = 0; index < list->value.count; index++) names[index] = lower_text(world, list[1 + index].text);
    Slice slice = put(world, names, list->value.count, sizeof *names, 4);
    free(names);
    return slice;
}

static bool is(const char *verb, const char *word) { return strcmp(verb, word) == 0; }

// Each of these gives false, before it writes to the module, if the line is not a call.

static bool invoke(Keys *keys, World *world, const char *verb) {
    const Token *title = required(keys, verb, TEXT), *given = optional(keys, "args", FIELDS);
    if (!is_sound(keys)) return false;
    Slice name = lower_text(world, title->text), args = lower_fields(world, given + 1, given->size - 1);
    if (is(verb, "query")) print_result(world, CALL(world, named, query, SLICE(name), SLICE(args)), as_answer);
    else if (is(verb, "send")) print_result(world, CALL(world, named, send, SLICE(name), SLICE(args)), as_outcomes);
    else print_result(world, CALL(world, named, preview, SLICE(name), SLICE(args)), as_outcomes);
    return true;
}

static bool advance(Keys *keys, World *world, const char *verb) {
    double ticks = required(keys, verb, NUMBER)->value.number;
    if (!is_sound(keys) || ticks < 0 || ticks != floor(ticks)) return false;
    print_result(world, CALL(world, named, advance, ticks < 0x1p63 ? (uint64_t)ticks : INT64_MAX), as_outcomes);
    return true;
}

static bool get_or_set(Keys *keys, World *world, const char *verb) {
    const Token *title = required(keys, verb, TEXT), *owner = optional(keys, "actor", TEXT);
    const Token *path = optional(keys, "key", ITEMS), *given = field_of(keys->object, "value");
    keys->taken += is(verb, "set") && given;
    if (!is_sound(keys) || (is(verb, "set") && !given)) return false;
    Slice name = lower_text(world, title->text), key = lower_keys(world, path);
    Option actor = lower_option(world, owner);
    if (given) {
        Slice value = lower_fields(world, given, given->size);
        print_result(world, CALL(world, named, set, SLICE(name), OPTION(actor), SLICE(key), SLICE(value)), as_outcomes);
    } else {
        print_result(world, CALL(world, named, get, SLICE(name), OPTION(actor), SLICE(key)), as_answer);
    }
    return true;
}

static bool spawn(Keys *keys, World *world, const char *verb) {
    const Token *title = required(keys, verb, TEXT), *model = optional(keys, "like", TEXT);
    const Token *given = optional(keys, "stats", FIELDS), *labels = optional(keys, "tags", ITEMS);
    for (size_t index = 1; index < labels->size; index++) keys->spoilt |= labels[index].value.kind != TEXT;
    if (!is_sound(keys)) return false;
    Slice name = lower_text(world, title->text), stats = lower_fields(world, given + 1, given->size - 1);
    Slice tags = lower_names(world, labels);
    Option like = lower_option(world, model);
    print_result(world, CALL(world, named, spawn, SLICE(name), OPTION(like), SLICE(stats), SLICE(tags)), as_outcomes);
    return true;
}

static bool despawn(Keys *keys, World *world, const char *verb) {
    const Token *who = required(keys, verb, TEXT);
    if (!is_sound(keys)) return false;
    Slice actor = lower_text(world, who->text);
    print_result(world, CALL(world, named, despawn, SLICE(actor)), as_outcomes);
    return true;
}

static bool retag(Keys *keys, World *world, const char *verb) {
    const Token *label = required(keys, verb, TEXT), *who = required(keys, "actor", TEXT);
    if (!is_sound(keys)) return false;
    Slice tag = lower_text(world, label->text), actor = lower_text(world, who->text);
    if (is(verb, "tag")) print_result(world, CALL(world, named, tag, SLICE(tag), SLICE(actor)), as_outcomes);
    else print_result(world, CALL(world, named, untag, SLICE(tag), SLICE(actor)), as_outcomes);
    return true;
}

static bool actors(Keys *keys, World *world, const char *verb) {
    const Token *label = optional(keys, verb, TEXT);
    if (!is_sound(keys)) return false;
    Option tag = lower_option(world, label);
    print_result(world, CALL(world, named, actors, OPTION(tag)), as_names);
    return true;
}

static bool snapshot(Keys *keys, World *world, const char *verb) {
    optional(keys, verb, BOOLEAN);
    if (!is_sound(keys)) return false;
    if (is(verb, "save")) print_result(world, FETCH(world, save), as_hexadecimal);
    else printf("{\"value\":\"%016" PRIx64 "\"}\n", EXPORT(game, digest)(world));
    return true;
}

static bool load(Keys *keys, World *world, const char *verb) {
    Text digits = required(keys, verb, TEXT)->text;
    bool drops_missing = optional(keys, "drop-missing", BOOLEAN)->value.boolean;
    uint8_t *bytes = allocate(digits.length / 2, 1);
    keys->spoilt |= digits.length % 2;
    for (size_t index = 0; index < digits.length / 2; index++) {
        char pair[3] = {digits.bytes[2 * index], digits.bytes[2 * index + 1]};
        keys->spoilt |= !isxdigit((unsigned char)pair[0]) || !isxdigit((unsigned char)pair[1]);
        bytes[index] = strtol(pair, NULL, 16);
    }
    if (is_sound(keys)) {
        Slice save = put(world, bytes, digits.length / 2, 1, 1);
        if (drops_missing) print_result(world, load_dropping_missing(world, save), as_names);
        else print_result(world, CALL(world, game, load, SLICE(save)), as_no_outcomes);
    }
    free(bytes);
    return is_sound(keys);
}

// A larger seed has already been rounded.
static bool start(Keys *keys, World *world, const char *verb) {
    double seed = optional(keys, verb, NUMBER)->value.number;
    if (!is_sound(keys) || seed < 0 || seed != floor(seed) || seed >= 0x1p53) return false;
    print_result(world, CALL(world, game, start, seed), as_no_outcomes);
    return true;
}

static bool run(Keys *keys, World *world, const char *verb) {
    const Token *list = optional(keys, verb, ITEMS);
    double *calls = allocate(list->size, sizeof *calls);
    for (size_t index = 1; index < list->size; index++) {
        Value item = list[index].value;
        keys->spoilt |= item.kind != NUMBER && item.kind != NOTHING;
        calls[index - 1] = item.kind == NUMBER ? item.number : NAN;
    }
    if (is_sound(keys)) print_result(world, run_packed(world, calls, list->value.count), as_numbers);
    free(calls);
    return is_sound(keys);
}

static bool language(Keys *keys, World *world, const char *verb) {
    const Token *tag = required(keys, verb, TEXT);
    if (!is_sound(keys)) return false;
    print_result(world, set_language(world, lower_text(world, tag->text)), as_no_outcomes);
    return true;
}

static const struct {
    const char *verb;
    bool (*play)(Keys *keys, World *world, const char *verb);
} VERBS[] = {
    {"send", invoke}, {"preview", invoke}, {"query", invoke}, {"advance", advance},
    {"get", get_or_set}, {"set", get_or_set}, {"spawn", spawn}, {"despawn", despawn},
    {"tag", retag}, {"untag", retag}, {"actors", actors}, {"digest", snapshot},
    {"save", snapshot}, {"load", load}, {"start", start}, {"run", run},
    {"language", language},
};

static bool make_call(World *world, const Token *object) {
    for (size_t index = 0; index < sizeof VERBS / sizeof *VERBS; index++) {
        const char *verb = VERBS[index].verb;
        if (field_of(object, verb)) return VERBS[index].play(&(Keys){.object = object}, world, verb);
    }
    return false;
}

static void play_line(World *world, const char **at) {
    Line line = {.number = take_word(at)};
    size_t count = take_word(at);
    Token *tokens = allocate(count, sizeof *tokens);
    for (size_t index = 0; index < count; index++) tokens[index] = take_token(at);
    set_float_mode(chosen_float_mode());
    if (count == 0) print_bad_line(line, "this line is not JSON");
    else if (!make_call(world, tokens)) print_bad_line(line, "this line is not a call; `tagalong run` says why");
    unset_float_mode(chosen_float_mode());
    free(tokens);
}

int main(int count, char **arguments) {
    if (count != 2) return fputs("usage: play TOKENS\n", stderr), 2;
    World world;
    wasm_rt_init();
    wasm2c_pack_instantiate(&world);
    size_t length;
    char *script = (char *)read_file(arguments[1], &length);
    for (const char *at = script; at < script + length;) play_line(&world, &at);
    free(script);
    wasm2c_pack_free(&world);
    wasm_rt_free();
}
