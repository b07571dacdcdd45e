// Finds how far down a call may use its thread's stack, so that it traps before the stack overflows.

#ifndef TAGALONG_STACK_H
#define TAGALONG_STACK_H

#include "compiler.h"

// The check comes after a function has taken its frame, so this must hold the largest frame and the allocator's.
#ifndef TAGALONG_STACK_RESERVE
#define TAGALONG_STACK_RESERVE (32 << 10)
#endif

// Both are 0 if the system cannot say.
typedef struct {
    uintptr_t lowest, highest;
} Stack;

#if defined(_WIN32)

// Declaring it here keeps out windows.h, with its many macros.
#ifdef __cplusplus
extern "C"
#endif
__declspec(dllimport) void __stdcall GetCurrentThreadStackLimits(uintptr_t *lowest, uintptr_t *highest);

// Windows knows the stack of each of its fibers, so the answer is not kept.
static Stack current_stack(void) {
    Stack stack;
    GetCurrentThreadStackLimits(&stack.lowest, &stack.highest);
    return stack;
}

#elif defined(__linux__)

#include <pthread.h>
#include <stdbool.h>

static Stack current_stack(void) {
    static THREAD_LOCAL Stack stack;
    static THREAD_LOCAL bool was_looked_up;
    if (was_looked_up) return stack;
    was_looked_up = true;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return stack;
    void *lowest;
    size_t size;
    if (pthread_attr_getstack(&attributes, &lowest, &size) == 0) {
        stack.lowest = (uintptr_t)lowest;
        stack.highest = stack.lowest + size;
    }
    pthread_attr_destroy(&attributes);
    return stack;
}

#else

static Stack current_stack(void) {
    Stack unknown = {0, 0};
    return unknown;
}

#endif

// Gives 0 on a stack that the system does not know, such as that of a job system's fiber.
static uintptr_t find_stack_floor(void) {
    Stack stack = current_stack();
    uintptr_t here = FRAME_ADDRESS();
    return here >= stack.lowest && here < stack.highest ? stack.lowest + TAGALONG_STACK_RESERVE : 0;
}

#endif
