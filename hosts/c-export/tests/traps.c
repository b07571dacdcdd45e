// Linked with a pack whose `digest` calls itself for ever. That is an error on a thread or fiber of any size, and the
// thread gets its floating-point mode back.

#include "../../c/tests/expect.h"
#include "../../c/tools/modes.h"

static void recurse(void) {
    TagalongPack *pack = only_pack_new(NULL);
    for (size_t index = 0; index < FLOAT_MODE_COUNT; index++) {
        TagalongWorld *world = tagalong_world_new(pack, 0);
        set_float_mode(FLOAT_MODES[index].name);
        EXPECT_ERROR("bad-component", tagalong_digest(world, &(uint64_t){0}));
        unset_float_mode(FLOAT_MODES[index].name);
        EXPECT(strstr(tagalong_error_message(), "stack"));
        EXPECT_ERROR("bad-component", tagalong_play(world, "{\"send\": \"roll\"}"));
        tagalong_world_free(world);
    }
    tagalong_pack_free(pack);
}

#ifdef _WIN32

#include <windows.h>

static void WINAPI recurse_and_go_back(void *home) {
    recurse();
    SwitchToFiber(home);
}

int main(void) {
    recurse();
    // Wine gives a stack at least 1 MiB, so check-slow allows more frames than that holds.
    void *fiber = CreateFiberEx(0, 128 << 10, FIBER_FLAG_FLOAT_SWITCH, recurse_and_go_back, ConvertThreadToFiber(NULL));
    EXPECT(fiber != NULL);
    SwitchToFiber(fiber);
}

#else

#include <ucontext.h>

#include "../../c/tools/small-thread.h"

static void *recurse_on_thread(void *unused) {
    recurse();
    return unused;
}

int main(void) {
    recurse();
    on_small_thread(512, recurse_on_thread, NULL);
    on_small_thread(128, recurse_on_thread, NULL);

    // The system does not know this stack, so it must hold the most frames that a call may have.
    static char stack[2 << 20];
    static ucontext_t home, fiber;
    EXPECT(getcontext(&fiber) == 0);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_link = &home;
    makecontext(&fiber, recurse, 0);
    EXPECT(swapcontext(&home, &fiber) == 0);
}

#endif
