// Makes the call that a line of script describes, and writes its answer.

#ifndef TAGALONG_SCRIPT_H
#define TAGALONG_SCRIPT_H

#include "answers.h"
#include "keys.h"
#include "world.h"

// One line, as it is played.
typedef struct {
    TagalongWorld *world;
    Instance *instance;
    Keys keys;
    TagalongFunction function;
    Arguments arguments;
} Play;

static bool answer_with(Play *play, Result result, const char *opening, Writer *writer) {
    if (!result.failed) {
        write_plain(&play->world->answer, opening);
        writer(&play->world->answer, play->instance, result.value);
        write_plain(&play->world->answer, "}");
    }
    return finish(play->instance, result);
}

static bool call_for_outcomes(Play *play) {
    return answer_with(play, call(play->instance, play->function, &play->arguments), "{\"outcomes\":", write_outcomes);
}

static bool call_for_value(Play *play, Writer *writer) {
    return answer_with(play, call(play->instance, play->function, &play->arguments), "{\"value\":", writer);
}

static bool answer_with_no_outcomes(Play *play) {
    write_plain(&play->world->answer, "{\"outcomes\":[]}");
    return true;
}

static void pass_text(Play *play, Text text) { pass_slice(&play->arguments, put_text(play->instance, text)); }

static bool play_with_arguments(Play *play) {
    Text name = required_name(&play->keys, play->keys.verb);
    const Token *given = optional(&play->keys, "args", KIND_FIELDS);
    if (!is_sound(&play->keys)) return false;
    pass_text(play, name);
    pass_slice(&play->arguments, put_contents(play->instance, given));
    return play->function == TAGALONG_QUERY ? call_for_value(play, write_first_field) : call_for_outcomes(play);
}

static bool play_advance(Play *play) {
    const Token *ticks = any_value(&play->keys, "advance");
    if (!is_numeric(ticks) || ticks->number < 0 || ticks->number != floor(ticks->number)) {
        spoil(&play->keys, "", "advance", " takes a whole number of ticks, 0 or more");
    }
    if (!is_sound(&play->keys)) return false;
    pass_wide(&play->arguments, ticks->number < (double)INT64_MAX ? (uint64_t)ticks->number : (uint64_t)INT64_MAX);
    return call_for_outcomes(play);
}

static bool play_get_or_set(Play *play) {
    bool is_set = play->function == TAGALONG_SET;
    Text name = required_name(&play->keys, play->keys.verb);
    const Token *actor = optional(&play->keys, "actor", KIND_TEXT), *path = optional(&play->keys, "key", KIND_ITEMS);
    const Token *value = is_set ? any_value(&play->keys, "value") : &ABSENT;
    if (is_set && value == &ABSENT) spoil(&play->keys, "`set` needs a ", "value", "");
    if (!is_sound(&play->keys)) return false;
    pass_text(play, name);
    pass_optional_text(&play->arguments, play->instance, actor);
    pass_slice(&play->arguments, put_path(play->instance, path));
    if (!is_set) return call_for_value(play, write_first_field);
    pass_slice(&play->arguments, put_fields(play->instance, value, value->size));
    return call_for_outcomes(play);
}

static bool play_spawn(Play *play) {
    Text name = required_name(&play->keys, "spawn");
    const Token *like = optional(&play->keys, "like", KIND_TEXT), *stats = optional(&play->keys, "stats", KIND_FIELDS);
    const Token *tags = optional(&play->keys, "tags", KIND_ITEMS);
    for (size_t index = 1; index < tags->size; index++) {
        if (tags[index].kind != KIND_TEXT) spoil(&play->keys, "", "tags", " takes a list of names");
    }
    if (!is_sound(&play->keys)) return false;
    pass_text(play, name);
    pass_optional_text(&play->arguments, play->instance, like);
    pass_slice(&play->arguments, put_contents(play->instance, stats));
    pass_slice(&play->arguments, put_names(play->instance, tags));
    return call_for_outcomes(play);
}

static bool play_despawn(Play *play) {
    Text actor = required_name(&play->keys, "despawn");
    if (!is_sound(&play->keys)) return false;
    pass_text(play, actor);
    return call_for_outcomes(play);
}

static bool play_tag_or_untag(Play *play) {
    Text tag = required_name(&play->keys, play->keys.verb), actor = required_name(&play->keys, "actor");
    if (!is_sound(&play->keys)) return false;
    pass_text(play, tag);
    pass_text(play, actor);
    return call_for_outcomes(play);
}

static bool play_actors(Play *play) {
    const Token *tag = optional(&play->keys, "actors", KIND_TEXT);
    if (!is_sound(&play->keys)) return false;
    pass_optional_text(&play->arguments, play->instance, tag);
    return call_for_value(play, write_names);
}

static bool play_digest(Play *play) {
    uint64_t digest;
    optional(&play->keys, "digest", KIND_BOOLEAN);
    if (!is_sound(&play->keys) || !find_digest(play->instance, &digest)) return false;
    write_plain(&play->world->answer, "{\"value\":\"");
    for (int shift = 56; shift >= 0; shift -= 8) write_hexadecimal(&play->world->answer, (uint8_t)(digest >> shift));
    write_plain(&play->world->answer, "\"}");
    return true;
}

static bool play_save(Play *play) {
    optional(&play->keys, "save", KIND_BOOLEAN);
    return is_sound(&play->keys) && call_for_value(play, write_save);
}

static bool play_load(Play *play) {
    Text digits = required_name(&play->keys, "load");
    bool is_hexadecimal = digits.length % 2 == 0;
    for (size_t at = 0; at < digits.length; at++) is_hexadecimal &= hexadecimal_value(digits.bytes[at]) >= 0;
    if (!is_hexadecimal) spoil(&play->keys, "", "load", " takes a save as hexadecimal text");
    bool drops_missing = optional(&play->keys, "drop-missing", KIND_BOOLEAN)->boolean;
    if (!is_sound(&play->keys)) return false;

    // No token is read after this, so the bytes can overwrite the line's strings, and never catch up with the digits.
    char *bytes = play->world->strings.bytes;
    Text save = text_at(bytes, digits.length / 2);
    for (size_t at = 0; at < save.length; at++) {
        bytes[at] = (char)(hexadecimal_value(digits.bytes[2 * at]) * 16 + hexadecimal_value(digits.bytes[2 * at + 1]));
    }
    if (!is_loadable(save)) return false;
    Result result = call_with_save(play->instance, drops_missing ? TAGALONG_LOAD_DROPPING_MISSING : TAGALONG_LOAD, save);
    if (drops_missing) return answer_with(play, result, "{\"value\":", write_names);
    return finish(play->instance, result) && answer_with_no_outcomes(play);
}

static bool play_start(Play *play) {
    const Token *given = any_value(&play->keys, "start");
    if (given->kind != KIND_NOTHING && (!given->is_whole || given->is_negative)) {
        spoil(&play->keys, "", "start", " takes a whole number from 0 to 2^64 - 1");
    }
    uint64_t seed = given->magnitude;
    return is_sound(&play->keys) && start_game(play->instance, &seed) && answer_with_no_outcomes(play);
}

static bool play_run(Play *play) {
    const Token *calls = optional(&play->keys, "run", KIND_ITEMS);
    for (size_t index = 1; index < calls->size; index++) {
        if (is_numeric(calls + index) || calls[index].kind == KIND_NOTHING) continue;
        spoil(&play->keys, "", "run", " takes a list of numbers");
    }
    if (!is_sound(&play->keys)) return false;
    pass_slice(&play->arguments, put_numbers(play->instance, calls));
    return call_for_value(play, write_floats);
}

static bool play_language(Play *play) {
    Text tag = required_name(&play->keys, "language");
    return is_sound(&play->keys) && choose_language(play->world, tag) && answer_with_no_outcomes(play);
}

typedef struct {
    const char *name;
    TagalongFunction function;
    bool (*play)(Play *play);
} Verb;

// A line's verb is the first of these that it has as a key.
static const Verb VERBS[] = {
    {"send", TAGALONG_SEND, play_with_arguments},
    {"preview", TAGALONG_PREVIEW, play_with_arguments},
    {"query", TAGALONG_QUERY, play_with_arguments},
    {"advance", TAGALONG_ADVANCE, play_advance},
    {"get", TAGALONG_GET, play_get_or_set},
    {"set", TAGALONG_SET, play_get_or_set},
    {"spawn", TAGALONG_SPAWN, play_spawn},
    {"despawn", TAGALONG_DESPAWN, play_despawn},
    {"tag", TAGALONG_TAG, play_tag_or_untag},
    {"untag", TAGALONG_UNTAG, play_tag_or_untag},
    {"actors", TAGALONG_ACTORS, play_actors},
    {"digest", TAGALONG_DIGEST, play_digest},
    {"save", TAGALONG_SAVE, play_save},
    {"load", TAGALONG_LOAD, play_load},
    {"start", TAGALONG_START, play_start},
    {"run", TAGALONG_RUN, play_run},
    {"language", TAGALONG_QUERY, play_language},
};

enum { VERB_COUNT = sizeof VERBS / sizeof *VERBS };

static bool has_no_verb(const Token *object) {
    fail("bad-script-line", "a line needs one of ");
    for (size_t index = 0; index < VERB_COUNT; index++) {
        if (index > 0) extend_message(text_of(", "));
        extend_message(text_of(VERBS[index].name));
    }
    if (object->count > 0) {
        extend_message(text_of(", not `"));
        extend_message(object[1].name);
        extend_message(text_of("`"));
    }
    return false;
}

static bool play_line(TagalongWorld *world, const char *line) {
    if (!read_json(line, &world->tokens, &world->strings)) return false;
    Token *object = (Token *)(void *)world->tokens.bytes;
    if (object->kind != KIND_FIELDS) return fail("bad-script-line", "a line is an object, such as {\"send\": \"EVENT\"}");
    for (const Verb *verb = VERBS; verb < VERBS + VERB_COUNT; verb++) {
        if (!field_of(object, text_of(verb->name))) continue;
        Play play = {world, &world->instance, {object, verb->name, false}, verb->function, ZEROED};
        clear(&world->answer);
        return verb->play(&play) && (terminate(&world->answer) || no_memory_for_reply());
    }
    return has_no_verb(object);
}

#endif
