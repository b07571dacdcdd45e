// Linked with a pack whose `digest` calls itself for ever. That must be a trap which the host can catch, on a thread of
// any size, and the thread must get its floating-point mode back.

#include <wasm-rt-impl.h>

#include "../../c/tools/modes.h"
#include "../../c/tools/small-thread.h"
#include "../core.h"

static wasm_rt_trap_t try_digest(World *world) {
    wasm_rt_trap_t trap = wasm_rt_impl_try();
    if (trap != WASM_RT_TRAP_NONE) return trap;
    // A call that returns must leave the handler above in place.
    release(world, CALL(world, game, start, 7));
    EXPORT(game, digest)(world);
    return WASM_RT_TRAP_NONE;
}

static void *recurse(void *unused) {
    for (size_t index = 0; index < FLOAT_MODE_COUNT; index++) {
        World world;
        wasm2c_pack_instantiate(&world);
        set_float_mode(FLOAT_MODES[index].name);
        wasm_rt_trap_t trap = try_digest(&world);
        unset_float_mode(FLOAT_MODES[index].name);
        wasm2c_pack_free(&world);
        if (trap != WASM_RT_TRAP_EXHAUSTION) {
            fprintf(stderr, "expected the stack to run out, but found: %s\n", wasm_rt_strerror(trap));
            exit(1);
        }
    }
    return unused;
}

int main(void) {
    wasm_rt_init();
    recurse(NULL);
    on_small_thread(512, recurse, NULL);
    on_small_thread(128, recurse, NULL);
    wasm_rt_free();
}
