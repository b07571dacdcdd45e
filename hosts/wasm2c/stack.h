// Makes a call trap before it overflows its thread's stack. Compile pack.c with `-include stack.h`.
//
// wasm2c only counts frames, and 500 of them can be far more than a small stack holds. It compares the count with
// WASM_RT_MAX_CALL_STACK_DEPTH as each function starts, so this makes that limit 0 near the end of the stack.

#ifndef TAGALONG_STACK_H
#define TAGALONG_STACK_H

#if defined(__linux__) && !defined(WASM_RT_MAX_CALL_STACK_DEPTH)

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <pthread.h>
#include <stdint.h>

// The check comes after a function has taken its frame, so this must hold the largest frame and the trap.
#ifndef TAGALONG_STACK_RESERVE
#define TAGALONG_STACK_RESERVE (32 << 10)
#endif

// The lowest address of this thread's stack, or 0 until it has been looked up.
static _Thread_local uintptr_t stack_end;

// If the system cannot say, this gives an address that no frame is near.
__attribute__((cold, noinline)) static uintptr_t find_stack_end(void) {
    pthread_attr_t attributes;
    void *lowest;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 1;
    int error = pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return error ? 1 : (uintptr_t)lowest;
}

// A fiber's stack lies elsewhere, and so is never near the end. There, only the count of frames holds.
static inline uint32_t most_frames(void) {
    if (!stack_end) stack_end = find_stack_end();
    return (uintptr_t)__builtin_frame_address(0) - stack_end < TAGALONG_STACK_RESERVE ? 0 : 500;
}

#define WASM_RT_MAX_CALL_STACK_DEPTH most_frames()

#endif

#endif
