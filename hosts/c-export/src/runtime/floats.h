// An engine may have left a thread flushing to zero or rounding another way, which would change the results. A call
// runs in the default floating-point mode, and then gives the thread its own mode back.

#ifndef TAGALONG_FLOATS_H
#define TAGALONG_FLOATS_H

#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__) || defined(_M_X64)

#include <xmmintrin.h>

// The C library reads and prints numbers by the x87 unit's rounding, which is set apart from MXCSR.
typedef struct {
    unsigned control;
    int rounding;
} FloatMode;

// Gives false if the thread was in that mode already, since changing it costs more than most calls.
static bool enter_default_float_mode(FloatMode *caller) {
    const unsigned default_control = 0x1f80, status_bits = 0x3f;
    caller->control = _mm_getcsr();
    caller->rounding = fegetround();
    if ((caller->control & ~status_bits) == default_control && caller->rounding == FE_TONEAREST) return false;
    fesetround(FE_TONEAREST);
    _mm_setcsr(default_control);
    return true;
}

static void restore_float_mode(const FloatMode *caller) {
    fesetround(caller->rounding);
    _mm_setcsr(caller->control);
}

#elif defined(__aarch64__) && defined(__GNUC__)

typedef uint64_t FloatMode;

static void restore_float_mode(const FloatMode *caller) { __asm__ volatile("msr fpcr, %0" : : "r"(*caller)); }

static bool enter_default_float_mode(FloatMode *caller) {
    const FloatMode default_mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(*caller));
    if (*caller == default_mode) return false;
    restore_float_mode(&default_mode);
    return true;
}

#else

typedef fenv_t FloatMode;

static bool enter_default_float_mode(FloatMode *caller) {
    fegetenv(caller);
    fesetenv(FE_DFL_ENV);
    return true;
}

static void restore_float_mode(const FloatMode *caller) { fesetenv(caller); }

#endif

#endif
