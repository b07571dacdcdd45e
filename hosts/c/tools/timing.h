#ifndef TIMING_H
#define TIMING_H

#include <stdlib.h>
#include <time.h>

enum { BATCH = 1000, SAMPLES = 9 };

// Processor time, so that other programs disturb it less.
static inline double seconds_for(void (*call)(void), long repeats) {
    clock_t before = clock();
    for (long turn = 0; turn < repeats; turn++) call();
    return (double)(clock() - before) / CLOCKS_PER_SEC;
}

static inline int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// The median cost of one call.
static inline double microseconds(void (*call)(void)) {
    long repeats = 16;
    while (seconds_for(call, repeats) < 0.05) repeats *= 2;
    double samples[SAMPLES];
    for (int index = 0; index < SAMPLES; index++) samples[index] = seconds_for(call, repeats);
    qsort(samples, SAMPLES, sizeof *samples, ascending);
    return samples[SAMPLES / 2] / repeats * 1e6;
}

#endif
