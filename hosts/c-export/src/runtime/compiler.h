// What differs between compilers. It comes before any code, because it also sets how that code does arithmetic.

#ifndef TAGALONG_COMPILER_H
#define TAGALONG_COMPILER_H

// WebAssembly rounds a multiply and an add separately, so the compiler must not fuse them.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma float_control(precise, on)
#pragma fp_contract(off)
#endif

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||                         \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "fast math would change the results of the rules: compile Tagalong's files with -fno-fast-math"
#endif

#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ == 2
#error "x87 arithmetic would change the results of the rules: compile Tagalong's files with -msse2 -mfpmath=sse"
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "an exported pack needs a little-endian processor"
#endif

#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define NO_RETURN __declspec(noreturn)
#define THREAD_LOCAL __declspec(thread)
#define FRAME_ADDRESS() ((uintptr_t)_AddressOfReturnAddress())
#define LIKELY(condition) (condition)
#define UNLIKELY(condition) (condition)
#else
#define NO_RETURN __attribute__((noreturn))
#define THREAD_LOCAL __thread
#define FRAME_ADDRESS() ((uintptr_t)__builtin_frame_address(0))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#endif

#ifdef __cplusplus
#define ZEROED {}
#else
#define ZEROED {0}
#endif

#endif
