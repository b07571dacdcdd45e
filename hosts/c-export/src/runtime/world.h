// A world, and the work on it that both a function of tagalong.h and a line of script can ask for.

#ifndef TAGALONG_WORLD_H
#define TAGALONG_WORLD_H

#include "abi.h"

enum { HASH_BYTES = 16, MOST_SAVE_BYTES = 256 << 20 };

// What a world needs of its pack. It has a copy, so that it can outlive the pack.
typedef struct {
    const TagalongModule *module;
    size_t memory_limit;
    char hash[HASH_BYTES];
} Rules;

struct TagalongPack {
    Rules rules;
    Buffer manifest;
};

struct TagalongWorld {
    Rules rules;
    Instance instance;
    // The tag that was last asked for, which a reload asks for again.
    Buffer language;
    // What `tagalong_play`, `tagalong_run` and `tagalong_save` last gave.
    Buffer answer, reply, save;
    // The line of script that is being played.
    Buffer tokens, strings;
};

static bool start_game(Instance *instance, void *seed) {
    Arguments arguments = ZEROED;
    pass_wide(&arguments, *(const uint64_t *)seed);
    return finish(instance, call(instance, TAGALONG_START, &arguments));
}

static bool find_digest(Instance *instance, void *digest) {
    *(uint64_t *)digest = instance->module->call(instance->state, TAGALONG_DIGEST, NULL);
    return true;
}

static bool is_loadable(Text save) {
    return save.length <= MOST_SAVE_BYTES || fail("limit", "the save is larger than 256 MiB");
}

// `function` is one of the two that load.
static Result call_with_save(Instance *instance, TagalongFunction function, Text save) {
    Arguments arguments = ZEROED;
    pass_slice(&arguments, put_text(instance, save));
    return call(instance, function, &arguments);
}

static Result ask_for_language(Instance *instance, Text tag) {
    Field field = ZEROED;
    field.name = put_text(instance, text_of("tag"));
    field.value.kind = KIND_TEXT;
    field.value.as.text = put_text(instance, tag);
    Slice fields = allocate_list(instance, 1, sizeof field, 8);
    write_item(instance, fields, 0, &field, sizeof field);
    Arguments arguments = ZEROED;
    pass_slice(&arguments, put_text(instance, text_of("language.choose")));
    pass_slice(&arguments, fields);
    return call(instance, TAGALONG_QUERY, &arguments);
}

static bool choose_language(TagalongWorld *world, Text tag) {
    // The room is found first, so that a language that has been chosen is always remembered.
    if (!reserve(&world->language, tag.length)) return no_memory_for_call();
    return finish(&world->instance, ask_for_language(&world->instance, tag)) && replace(&world->language, tag);
}

#endif
