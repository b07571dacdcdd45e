// The functions of tagalong.h, for packs that are compiled into the program. Compile it once, however many there are.
// The rest of the runtime is in the headers that it includes, so that none of their names become symbols.

#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif

#include "runtime/compiler.h"
#include "runtime/script.h"

const char *tagalong_error_code(void) { return error_code; }

const char *tagalong_error_message(void) { return error_message; }

const char *tagalong_version(void) { return TAGALONG_EXPORT_VERSION; }

// These need the compiler or the engine that only libtagalong has.

TagalongPack *tagalong_pack_new(const uint8_t *component, size_t length, const TagalongOptions *options) {
    (void)component, (void)length, (void)options;
    fail("unsupported", "a C export cannot load a pack at run time; call the function in the export's NAME_pack.h");
    return NULL;
}

TagalongPack *tagalong_link(const uint8_t *game, size_t length, const TagalongBytes *add_ons, size_t count,
                            const TagalongOptions *options) {
    (void)game, (void)length, (void)add_ons, (void)count, (void)options;
    fail("unsupported", "a C export cannot link add-ons at run time; `tagalong export --with` combines them");
    return NULL;
}

bool tagalong_set_cache(const char *folder) {
    return !folder || fail("unsupported", "a C export is compiled with the game, so it has no code to cache");
}

const char *tagalong_unknown_member(size_t number) {
    (void)number;
    fail("bad-argument", "no member has this number");
    return NULL;
}

// Packs.

static bool read_manifest(Instance *instance, void *job) {
    static const char HASH_KEY[] = "\"hash\":\"";
    TagalongPack *pack = (TagalongPack *)job;
    if (instance->module->fuses_arithmetic()) {
        return fail("unsupported", "the compiler fused multiplies with adds; compile the pack with -ffp-contract=off");
    }
    append(&pack->manifest, view_text(instance, call(instance, TAGALONG_MANIFEST, NULL).value));
    if (!terminate(&pack->manifest)) return no_memory_for_call();
    // Inside a string the quotes would be escaped, so this can only find the key.
    const char *key = strstr(pack->manifest.bytes, HASH_KEY);
    if (!key || strlen(key) < strlen(HASH_KEY) + HASH_BYTES) return fail("bad-component", "the manifest has no hash");
    memcpy(pack->rules.hash, key + strlen(HASH_KEY), HASH_BYTES);
    return true;
}

static size_t memory_limit(const TagalongOptions *options) {
    const size_t standard = (size_t)1 << 30;
    if (!options || options->memory_bytes == 0) return standard;
    return options->memory_bytes < UINT32_MAX ? options->memory_bytes : UINT32_MAX;
}

static bool is_supported(const TagalongModule *module, const TagalongOptions *options) {
    if (strcmp(module->version, TAGALONG_EXPORT_VERSION) != 0) {
        return fail_naming("unsupported", "this pack was exported by Tagalong ", text_of(module->version),
                           ", and tagalong.c by `" TAGALONG_EXPORT_VERSION "`; export every pack with one version");
    }
    if (options && options->time_milliseconds != 0) {
        return fail("unsupported", "a C export has no time limit, only the pack's own limit on steps");
    }
    return true;
}

TagalongPack *tagalong_module_pack(const TagalongModule *module, const TagalongOptions *options) {
    if (!is_supported(module, options)) return NULL;
    TagalongPack *pack = (TagalongPack *)allocate_zeros(sizeof *pack);
    if (!pack) {
        no_memory_for_call();
        return NULL;
    }
    pack->rules.module = module;
    pack->rules.memory_limit = memory_limit(options);
    Instance instance;
    bool worked = open_instance(&instance, module, pack->rules.memory_limit) && guarded(&instance, read_manifest, pack);
    close_instance(&instance);
    if (worked) return pack;
    tagalong_pack_free(pack);
    return NULL;
}

void tagalong_pack_free(TagalongPack *pack) {
    if (pack) tagalong_free(pack->manifest.bytes);
    tagalong_free(pack);
}

const char *tagalong_pack_manifest(const TagalongPack *pack) {
    return is_given(pack, "pack") ? pack->manifest.bytes : NULL;
}

// Worlds.

// Whether or not this works, `close_instance` must follow.
static bool begin_game(Instance *instance, const Rules *rules, uint64_t seed) {
    return open_instance(instance, rules->module, rules->memory_limit) && guarded(instance, start_game, &seed);
}

TagalongWorld *tagalong_world_new(const TagalongPack *pack, uint64_t seed) {
    if (!is_given(pack, "pack")) return NULL;
    TagalongWorld *world = (TagalongWorld *)allocate_zeros(sizeof *world);
    if (!world) {
        no_memory_for_call();
        return NULL;
    }
    world->rules = pack->rules;
    if (begin_game(&world->instance, &world->rules, seed)) return world;
    tagalong_world_free(world);
    return NULL;
}

void tagalong_world_free(TagalongWorld *world) {
    if (!world) return;
    close_instance(&world->instance);
    tagalong_free(world->language.bytes);
    tagalong_free(world->answer.bytes);
    tagalong_free(world->reply.bytes);
    tagalong_free(world->save.bytes);
    tagalong_free(world->tokens.bytes);
    tagalong_free(world->strings.bytes);
    tagalong_free(world);
}

// What a function hands to its guarded half: its world, and the text, bytes or numbers that it was given.
typedef struct {
    TagalongWorld *world;
    const void *items;
    size_t count;
} Job;

static bool do_job(TagalongWorld *world, Work *work, const void *items, size_t count) {
    Job job = {world, items, count};
    return is_given(world, "world") && is_buffer(items, count) && guarded(&world->instance, work, &job);
}

static bool play_job(Instance *instance, void *context) {
    const Job *job = (const Job *)context;
    (void)instance;
    return play_line(job->world, (const char *)job->items);
}

const char *tagalong_play(TagalongWorld *world, const char *line) {
    return is_given(line, "call") && do_job(world, play_job, line, 0) ? world->answer.bytes : NULL;
}

static Result run_packed(Instance *instance, const void *calls, size_t count) {
    if (count <= TAGALONG_SHORT_RUN) {
        double padded[TAGALONG_SHORT_RUN] = ZEROED;
        if (count > 0) memcpy(padded, calls, count * sizeof(double));
        return read_result(instance, TAGALONG_RUN, instance->module->run_short(instance->state, (uint32_t)count, padded));
    }
    Arguments arguments = ZEROED;
    pass_slice(&arguments, put_list(instance, calls, count, sizeof(double)));
    return call(instance, TAGALONG_RUN, &arguments);
}

// The reply is copied, since it must outlast calls that move the module's memory.
static bool run_job(Instance *instance, void *context) {
    const Job *job = (const Job *)context;
    Result result = run_packed(instance, job->items, job->count);
    if (result.failed) return finish(instance, result);
    return replace(&job->world->reply, view_list(instance, result.value, sizeof(double))) || no_memory_for_reply();
}

const double *tagalong_run(TagalongWorld *world, const double *calls, size_t count, size_t *reply_count) {
    if (!is_given(reply_count, "reply_count") || !do_job(world, run_job, calls, count)) return NULL;
    *reply_count = world->reply.length / sizeof(double);
    return (const double *)(const void *)world->reply.bytes;
}

// A description starts with the hash of the manifest that its bindings were generated from.
const double *tagalong_run_as(TagalongWorld *world, const uint8_t *description, size_t length, const double *calls,
                              size_t count, size_t *reply_count) {
    if (!is_given(world, "world") || !is_buffer(description, length)) return NULL;
    if (length < HASH_BYTES) {
        fail("bad-argument", "this is not the interface of typed bindings");
        return NULL;
    }
    if (memcmp(description, world->rules.hash, HASH_BYTES) != 0) {
        fail("wrong-pack", "these bindings are for a pack with other names or types; use those exported with this one");
        return NULL;
    }
    return tagalong_run(world, calls, count, reply_count);
}

static bool copy_save(Instance *instance, void *buffer) {
    Result result = call(instance, TAGALONG_SAVE, NULL);
    bool was_copied = replace((Buffer *)buffer, view_text(instance, result.value));
    release(instance, result);
    return was_copied || no_memory_for_call();
}

const uint8_t *tagalong_save(TagalongWorld *world, size_t *length) {
    if (!is_given(world, "world") || !is_given(length, "length")) return NULL;
    if (!guarded(&world->instance, copy_save, &world->save)) return NULL;
    *length = world->save.length;
    return (const uint8_t *)world->save.bytes;
}

static bool load_job(Instance *instance, void *context) {
    const Job *job = (const Job *)context;
    Text save = text_at(job->items, job->count);
    return is_loadable(save) && finish(instance, call_with_save(instance, TAGALONG_LOAD, save));
}

bool tagalong_load(TagalongWorld *world, const uint8_t *save, size_t length) {
    return do_job(world, load_job, save, length);
}

static bool load_dropping_missing_job(Instance *instance, void *context) {
    const Job *job = (const Job *)context;
    Text save = text_at(job->items, job->count);
    if (!is_loadable(save)) return false;
    Result result = call_with_save(instance, TAGALONG_LOAD_DROPPING_MISSING, save);
    Buffer *answer = &job->world->answer;
    clear(answer);
    if (!result.failed) write_names(answer, instance, result.value);
    return finish(instance, result) && (terminate(answer) || no_memory_for_reply());
}

const char *tagalong_load_dropping_missing(TagalongWorld *world, const uint8_t *save, size_t length) {
    return do_job(world, load_dropping_missing_job, save, length) ? world->answer.bytes : NULL;
}

bool tagalong_digest(TagalongWorld *world, uint64_t *digest) {
    return is_given(world, "world") && is_given(digest, "digest") && guarded(&world->instance, find_digest, digest);
}

static bool language_job(Instance *instance, void *context) {
    const Job *job = (const Job *)context;
    Text tag = text_of((const char *)job->items);
    (void)instance;
    return is_utf8(tag) ? choose_language(job->world, tag) : fail("unknown-language", "the tag is not UTF-8 text");
}

bool tagalong_set_language(TagalongWorld *world, const char *tag) {
    return is_given(tag, "tag") && do_job(world, language_job, tag, 0);
}

// Gives a new instance the job's save and its world's language. Rules that lack the language give their source text.
static bool inherit_job(Instance *successor, void *context) {
    const Job *job = (const Job *)context;
    if (!load_job(successor, context)) return false;
    if (job->world->language.length > 0) release(successor, ask_for_language(successor, contents(&job->world->language)));
    return true;
}

bool tagalong_reload(TagalongWorld *world, const TagalongPack *pack) {
    if (!is_given(world, "world") || !is_given(pack, "pack")) return false;
    // The game may still be using what `tagalong_save` last gave, so this save has a buffer of its own.
    Buffer save = ZEROED;
    Instance successor;
    bool worked = begin_game(&successor, &pack->rules, 0) && guarded(&world->instance, copy_save, &save);
    Job job = {world, save.bytes, save.length};
    worked = worked && guarded(&successor, inherit_job, &job);
    tagalong_free(save.bytes);
    close_instance(worked ? &world->instance : &successor);
    if (worked) {
        world->instance = successor;
        world->rules = pack->rules;
    }
    return worked;
}
