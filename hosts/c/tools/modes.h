// The floating-point modes that an engine or an audio library may leave a thread in, for tests to switch on.

#ifndef MODES_H
#define MODES_H

#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
// These are bits of MXCSR. Flushing is flush-to-zero with denormals-are-zero, and a set bit masks an exception.
enum { FLUSH_BITS = 0x8040, TRAP_BITS = 0x0680, STATUS_BITS = 0x003f, DEFAULT_BITS = 0x1f80 };
static inline uint64_t read_control(void) { return _mm_getcsr() & ~(unsigned)STATUS_BITS; }
static inline void write_control(uint64_t bits) { _mm_setcsr((unsigned)bits); }
#elif defined(__aarch64__)
// These are bits of FPCR. Few processors can trap, so that is left out.
enum { FLUSH_BITS = 1 << 24, TRAP_BITS = 0, DEFAULT_BITS = 0 };
static inline uint64_t read_control(void) {
    uint64_t bits;
    __asm__ volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
}
static inline void write_control(uint64_t bits) { __asm__ volatile("msr fpcr, %0" : : "r"(bits)); }
#else
#error "the tests do not know how this processor flushes to zero"
#endif

typedef struct {
    const char *name;
    int rounding;
    uint64_t flipped_bits;
} FloatMode;

static const FloatMode FLOAT_MODES[] = {
    {"default", FE_TONEAREST, 0},
    {"flush", FE_TONEAREST, FLUSH_BITS},
    {"upward", FE_UPWARD, 0},
    {"downward", FE_DOWNWARD, 0},
    {"toward-zero-and-flush", FE_TOWARDZERO, FLUSH_BITS},
    // An invalid operation, a division by zero or an overflow raises SIGFPE.
    {"trapping", FE_TONEAREST, TRAP_BITS},
};

enum { FLOAT_MODE_COUNT = sizeof FLOAT_MODES / sizeof *FLOAT_MODES };

static inline void set_float_mode(const char *name) {
    for (const FloatMode *mode = FLOAT_MODES; mode < FLOAT_MODES + FLOAT_MODE_COUNT; mode++) {
        if (strcmp(mode->name, name) != 0) continue;
        fesetenv(FE_DFL_ENV);
        // In mingw-w64, that resets only the x87 unit.
        write_control(DEFAULT_BITS);
        fesetround(mode->rounding);
        write_control(read_control() ^ mode->flipped_bits);
        return;
    }
    fprintf(stderr, "error: there is no floating-point mode called `%s`\n", name);
    exit(1);
}

// Goes back to the default mode. Exits if the thread was no longer in the one named.
static inline void unset_float_mode(const char *name) {
    uint64_t control = read_control();
    int rounding = fegetround();
    set_float_mode(name);
    bool was_kept = control == read_control() && rounding == fegetround();
    set_float_mode("default");
    if (was_kept) return;
    fprintf(stderr, "error: the thread did not get the floating-point mode `%s` back\n", name);
    exit(1);
}

// The mode in which the conformance suite asks a player to make its calls.
static inline const char *chosen_float_mode(void) {
    const char *name = getenv("FLOAT_MODE");
    return name ? name : "default";
}

#endif
