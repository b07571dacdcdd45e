/* libtagalong. Generated from its Rust source; docs/hosts/c.md is the guide. */

#ifndef TAGALONG_H
#define TAGALONG_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/**
 * A pack, compiled once for all of its worlds. Threads may share it.
 */
typedef struct TagalongPack TagalongPack;

/**
 * One running game. Only one thread may use it at a time.
 */
typedef struct TagalongWorld TagalongWorld;

/**
 * The sandbox's limits. A field that is 0 takes its default.
 */
typedef struct TagalongOptions {
  /**
   * For each world.
   */
  size_t memory_bytes;
  /**
   * For each call. A world that runs past it is lost.
   */
  uint32_t time_milliseconds;
  /**
   * Not 0: interpret the pack, for platforms that forbid making machine code at run time.
   */
  uint32_t no_jit;
} TagalongOptions;

/**
 * A file's contents.
 */
typedef struct TagalongBytes {
  const uint8_t *bytes;
  size_t length;
} TagalongBytes;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version, such as `0.1.0`. It lasts for good.
 */
const char *tagalong_version(void);

/**
 * From now on, this process keeps compiled code in a folder, which is made if need be; NULL turns that off. What lies
 * there is run without checks, so only this user may be able to write to it. Gives false on failure.
 *
 * # Safety
 * `folder` is NULL, or UTF-8 that ends in a zero.
 */
bool tagalong_set_cache(const char *folder);

/**
 * The code of this thread's last failure, such as `unknown-actor`. It lasts until the next failure.
 */
const char *tagalong_error_code(void);

/**
 * The message of this thread's last failure, in UTF-8. It lasts until the next failure.
 */
const char *tagalong_error_message(void);

/**
 * Loads a component made by `tagalong build`. Gives NULL on failure.
 *
 * # Safety
 * `component` points to `length` bytes. `options` is NULL or valid.
 */
struct TagalongPack *tagalong_pack_new(const uint8_t *component, size_t length, const struct TagalongOptions *options);

/**
 * Loads a game with its add-ons, each a file made by `tagalong bundle`. Gives NULL on failure, and the first line of
 * the message is then fit to show a player.
 *
 * # Safety
 * `game` points to `length` bytes, and `add_ons` to `count` files. `options` is NULL or valid.
 */
struct TagalongPack *tagalong_link(const uint8_t *game,
                                   size_t length,
                                   const struct TagalongBytes *add_ons,
                                   size_t count,
                                   const struct TagalongOptions *options);

/**
 * Its worlds go on working. NULL is allowed.
 */
void tagalong_pack_free(struct TagalongPack *pack);

/**
 * The pack's manifest, as JSON. It lasts as long as the pack.
 */
const char *tagalong_pack_manifest(const struct TagalongPack *pack);

/**
 * Begins a new game. Gives NULL on failure.
 */
struct TagalongWorld *tagalong_world_new(const struct TagalongPack *pack, uint64_t seed);

/**
 * NULL is allowed.
 */
void tagalong_world_free(struct TagalongWorld *world);

/**
 * Makes one call, written as a line of script: `{"send": "recruit", "args": {"who": "mira"}}`.
 * Gives `{"outcomes": [...]}` or `{"value": ...}`, which lasts until this world's next `tagalong_play`, or NULL on failure.
 *
 * # Safety
 * `call` is NULL, or UTF-8 that ends in a zero.
 */
const char *tagalong_play(struct TagalongWorld *world,
                          const char *call);

/**
 * Makes calls through the packed interface. Gives `*reply_count` numbers, which last until this world's next
 * `tagalong_run`, or NULL if the buffer is refused whole.
 *
 * # Safety
 * `calls` points to `count` numbers.
 */
const double *tagalong_run(struct TagalongWorld *world, const double *calls, size_t count, size_t *reply_count);

/**
 * For typed bindings: `tagalong_run` with the ids of the pack that they were generated for, which `description`
 * describes. With no calls, it only checks that the world's pack has all that they use.
 *
 * # Safety
 * `description` points to `length` bytes, and `calls` to `count` numbers.
 */
const double *tagalong_run_as(struct TagalongWorld *world,
                              const uint8_t *description,
                              size_t length,
                              const double *calls,
                              size_t count,
                              size_t *reply_count);

/**
 * For typed bindings: the name of a member that they lack, from how far past their last member its number is, counting
 * from 0. It lasts for good. Gives NULL if there is none.
 */
const char *tagalong_unknown_member(size_t number);

/**
 * Gives the whole state as `*length` bytes, which last until this world's next `tagalong_save`, or NULL on failure.
 */
const uint8_t *tagalong_save(struct TagalongWorld *world, size_t *length);

/**
 * Replaces the state with a save. On failure it gives false, and the world is as it was.
 *
 * # Safety
 * `save` points to `length` bytes.
 */
bool tagalong_load(struct TagalongWorld *world, const uint8_t *save, size_t length);

/**
 * Loads a save that `tagalong_load` refuses with `missing-add-on`. Gives what went as a JSON array of texts, which
 * lasts until this world's next `tagalong_play`, or NULL on failure.
 *
 * # Safety
 * `save` points to `length` bytes.
 */
const char *tagalong_load_dropping_missing(struct TagalongWorld *world, const uint8_t *save, size_t length);

/**
 * Writes a hash of the whole state, equal on every host that made the same calls. Gives false on failure.
 */
bool tagalong_digest(struct TagalongWorld *world, uint64_t *digest);

/**
 * Picks the language of all later text, by a tag such as `pl`. Gives false on failure.
 *
 * # Safety
 * `tag` is NULL, or UTF-8 that ends in a zero.
 */
bool tagalong_set_language(struct TagalongWorld *world, const char *tag);

/**
 * Goes on under other rules. On failure it gives false, and the old rules stay.
 */
bool tagalong_reload(struct TagalongWorld *world, const struct TagalongPack *pack);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TAGALONG_H */
