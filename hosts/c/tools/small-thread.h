// Runs a test on a thread with a small stack, as an engine's jobs have.

#ifndef SMALL_THREAD_H
#define SMALL_THREAD_H

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static inline void on_small_thread(size_t kibibytes, void *(*test)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, kibibytes << 10) ||
        pthread_create(&thread, &attributes, test, argument) || pthread_join(thread, NULL)) {
        fprintf(stderr, "error: cannot run a thread with a stack of %zu KiB\n", kibibytes);
        exit(1);
    }
    pthread_attr_destroy(&attributes);
}

#endif
