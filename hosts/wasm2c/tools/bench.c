#include <stdio.h>

#include "../../c/tools/timing.h"
#include "../core.h"

static World world;
static double events[BATCH];

static void require(Result result) {
    if (result.failed) {
        fprintf(stderr, "error: %.*s\n", (int)result.message.length, (char *)view(&world, result.message));
        exit(1);
    }
    release(&world, result);
}

static void by_name(void) { require(send_event(&world, "combat-won", NULL, 0)); }

static void one(void) { require(run_packed(&world, events, 1)); }

static void batch(void) { require(run_packed(&world, events, BATCH)); }

int main(int count, char **arguments) {
    if (count != 2) return fputs("usage: bench COMBAT-WON-ID\n", stderr), 2;
    for (int index = 0; index < BATCH; index++) events[index] = atof(arguments[1]);
    wasm_rt_init();
    wasm2c_pack_instantiate(&world);
    Field who = {put_text(&world, "who"), {TEXT, .text = put_text(&world, "mira")}};
    require(send_event(&world, "recruit", &who, 1));
    printf("wasm2c %g %g %g\n", microseconds(by_name), microseconds(one), microseconds(batch) / BATCH);
}
