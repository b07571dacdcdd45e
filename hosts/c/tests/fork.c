// fork PROBE.wasm: a child has none of its parent's threads, and must still compile packs and keep time limits.

#define _POSIX_C_SOURCE 200809L

#include <sys/wait.h>
#include <unistd.h>

#include "expect.h"

// The id of the probe's event `spin`.
enum { SPIN = 3 };
enum { SECONDS_BEFORE_IT_COUNTS_AS_HUNG = 300 };

static void plays(TagalongWorld *world) {
    EXPECT(tagalong_play(world, "{\"set\":\"total\",\"value\":5}") != NULL);
    EXPECT(same(tagalong_play(world, "{\"get\":\"total\"}"), "{\"value\":5}"));
}

static void runs_out_of_time(TagalongWorld *world) {
    enum { NUMBERS = 100000 };
    static double spins[NUMBERS];
    for (int index = 0; index < NUMBERS; index++) spins[index] = index % 2 ? 1e5 : SPIN;
    EXPECT_ERROR("bad-component", tagalong_run(world, spins, NUMBERS, &(size_t){0}));
    EXPECT(strstr(tagalong_error_message(), "time limit"));
}

static void in_the_child(const char *path, const TagalongOptions *options, TagalongWorld *inherited) {
    alarm(SECONDS_BEFORE_IT_COUNTS_AS_HUNG);
    // This comes first, so that no load in the child can have started a clock for it.
    plays(inherited);
    runs_out_of_time(inherited);

    TagalongWorld *own = tagalong_world_new(open_pack(path, options), 0);
    plays(own);
    runs_out_of_time(own);
    exit(0);
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    for (uint32_t no_jit = 0; no_jit <= 1; no_jit++) {
        TagalongOptions options = {.time_milliseconds = 1000, .no_jit = no_jit};
        TagalongPack *pack = open_pack(arguments[1], &options);
        TagalongWorld *world = tagalong_world_new(pack, 0);
        pid_t child = fork();
        if (child == 0) in_the_child(arguments[1], &options, world);
        int status;
        EXPECT(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0);
        plays(world);
        tagalong_world_free(world);
        tagalong_pack_free(pack);
    }
}
