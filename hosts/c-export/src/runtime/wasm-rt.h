// What wasm2c's output expects of wabt's runtime, cut down to what a pack uses. Bounds and the stack are checked in
// code, so there is no signal handler. Nothing here has a symbol, so a program may also hold wabt's own runtime.

#ifndef TAGALONG_WASM_RT_H
#define TAGALONG_WASM_RT_H

#include "module.h"

#include <string.h>

#ifndef __has_builtin
#define __has_builtin(name) 0
#endif

#define WABT_BIG_ENDIAN 0
#define WASM_RT_USE_SEGUE 0
#define WASM_RT_MEMCHECK_GUARD_PAGES 0
#define WASM_RT_STACK_DEPTH_COUNT 1

// On a fiber, whose stack's end is not known, only this count of frames stops a call.
#ifndef TAGALONG_MOST_FRAMES
#define TAGALONG_MOST_FRAMES 500
#endif

// Each function compares these as it starts, so the limit drops to 0 near the end of the stack.
#define wasm_rt_call_stack_depth instance->w2c_memory.depth
#define WASM_RT_MAX_CALL_STACK_DEPTH (FRAME_ADDRESS() < instance->w2c_memory.stack_floor ? 0u : TAGALONG_MOST_FRAMES)

#define WASM_RT_TRAP_OOB "it reached outside its memory"
#define WASM_RT_TRAP_INT_OVERFLOW "an integer overflowed"
#define WASM_RT_TRAP_DIV_BY_ZERO "it divided by zero"
#define WASM_RT_TRAP_INVALID_CONVERSION "it made an integer of NaN"
#define WASM_RT_TRAP_UNREACHABLE "it reached unreachable code"
#define WASM_RT_TRAP_CALL_INDIRECT "it called a function that it lacks"
#define WASM_RT_TRAP_EXHAUSTION "its stack ran out"

#define wasm_rt_trap tagalong_module_trap
#define wasm_rt_grow_memory tagalong_module_grow
#define wasm_rt_memcpy memcpy
#define wasm_rt_is_initialized() true

enum { WASM_RT_I32, WASM_RT_I64, WASM_RT_F32, WASM_RT_F64 };

typedef TagalongMemory wasm_rt_memory_t;
typedef const char *wasm_rt_func_type_t;
typedef void (*wasm_rt_function_ptr_t)(void);
typedef void *wasm_rt_externref_t;

typedef struct {
    wasm_rt_function_ptr_t unused;
} wasm_rt_tailcallee_t;

typedef struct {
    wasm_rt_func_type_t func_type;
    wasm_rt_function_ptr_t func;
    wasm_rt_tailcallee_t func_tailcallee;
    void *module_instance;
} wasm_rt_funcref_t;

typedef struct {
    wasm_rt_funcref_t *data;
    uint32_t size;
} wasm_rt_funcref_table_t;

typedef struct {
    wasm_rt_externref_t *data;
    uint32_t size;
} wasm_rt_externref_table_t;

static const wasm_rt_funcref_t wasm_rt_funcref_null_value = ZEROED;
#define wasm_rt_externref_null_value NULL

// The runtime has already set the memory's limit, and a pack's table never grows.
#define wasm_rt_allocate_memory(memory, pages, ...) tagalong_module_grow(memory, pages)
#define wasm_rt_allocate_funcref_table(table, count, most) allocate_table(table, count)
#define wasm_rt_free_memory(memory) tagalong_free((memory)->data)
#define wasm_rt_free_funcref_table(table) tagalong_free((table)->data)

static inline void allocate_table(wasm_rt_funcref_table_t *table, uint32_t count) {
    table->data = (wasm_rt_funcref_t *)tagalong_module_allocate(count * sizeof *table->data);
    table->size = count;
}

#endif
