// Plays the events on standard input through the core module, and prints the checksum and the best time in seconds.

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "core.h"

enum { MOST_EVENTS = 1 << 20, BATCH = 1024, ROUNDS = 9 };

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

int main(int count, char **arguments) {
    static double events[MOST_EVENTS];
    size_t total = 0;
    while (total < MOST_EVENTS && scanf("%lf", &events[total]) == 1) total++;
    double left = count > 1 ? atof(arguments[1]) : 0, best = 1e9;
    long sum = 0;
    World world;
    wasm_rt_init();
    wasm2c_pack_instantiate(&world);
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds();
        long seen = sum = 0;
        release(&world, CALL(&world, game, start, 0));
        for (size_t first = 0; first < total; first += BATCH) {
            Result reply = run_packed(&world, events + first, total - first < BATCH ? total - first : BATCH);
            const double *at = view(&world, reply.value), *end = at + reply.value.length;
            while (at < end) {
                const double *last = at + 1 + (long)*at;
                for (at++; at < last; at += *at == left ? 2 : 4) {
                    sum += (long)(*at == left ? 9000 + at[1] : at[1] * 1000 + at[2] * 30 + at[3]) * (seen++ % 16 + 1);
                }
            }
            release(&world, reply);
        }
        if (seconds() - start < best) best = seconds() - start;
    }
    printf("%ld %.9f\n", sum, best);
}
