// Describes the module that wasm2c wrote as a `TagalongModule`. Each pack's C file includes it, after that module.

#ifndef TAGALONG_EXPORTS_H
#define TAGALONG_EXPORTS_H

#include "module.h"

// wasm2c's spelling of `tagalong:pack/AREA@1.0.0#FUNCTION`, and of the function that frees its result.
#define EXPORT(area, function) w2c_pack_tagalong0x3Apack0x2F##area##0x4010x2E00x2E00x23##function
#define CLEANUP(area, function) w2c_pack_cabi_post_tagalong0x3Apack0x2F##area##0x4010x2E00x2E00x23##function

// Clang's -ffp-contract=fast overrides the pragma and defines no macro, so only trying it can tell. The product here is
// 1 - 2^-60, which is 1 once it has been rounded.
static bool fuses_arithmetic(void) {
    volatile double small = 1.0 / (1 << 30), minus_one = -1;
    double product = (1 + small) * (1 - small);
    return product + minus_one < 0;
}

static TagalongMemory *memory_of(void *state) { return w2c_pack_memory((w2c_pack *)state); }

static void instantiate(void *state) { wasm2c_pack_instantiate((w2c_pack *)state); }

static void destroy(void *state) { wasm2c_pack_free((w2c_pack *)state); }

static uint64_t call(void *state, TagalongFunction function, const uint32_t *w) {
    w2c_pack *pack = (w2c_pack *)state;
    switch (function) {
    case TAGALONG_REALLOCATE: return w2c_pack_cabi_realloc(pack, w[0], w[1], w[2], w[3]);
    case TAGALONG_MANIFEST: return EXPORT(game, manifest)(pack);
    case TAGALONG_START: return EXPORT(game, start)(pack, w[0] | (uint64_t)w[1] << 32);
    case TAGALONG_SAVE: return EXPORT(game, save)(pack);
    case TAGALONG_LOAD: return EXPORT(game, load)(pack, w[0], w[1]);
    case TAGALONG_LOAD_DROPPING_MISSING: return EXPORT(game, load0x2Ddropping0x2Dmissing)(pack, w[0], w[1]);
    case TAGALONG_DIGEST: return EXPORT(game, digest)(pack);
    case TAGALONG_SEND: return EXPORT(named, send)(pack, w[0], w[1], w[2], w[3]);
    case TAGALONG_PREVIEW: return EXPORT(named, preview)(pack, w[0], w[1], w[2], w[3]);
    case TAGALONG_ADVANCE: return EXPORT(named, advance)(pack, w[0] | (uint64_t)w[1] << 32);
    case TAGALONG_QUERY: return EXPORT(named, query)(pack, w[0], w[1], w[2], w[3]);
    case TAGALONG_GET: return EXPORT(named, get)(pack, w[0], w[1], w[2], w[3], w[4], w[5], w[6]);
    case TAGALONG_SET: return EXPORT(named, set)(pack, w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8]);
    case TAGALONG_SPAWN: return EXPORT(named, spawn)(pack, w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8]);
    case TAGALONG_DESPAWN: return EXPORT(named, despawn)(pack, w[0], w[1]);
    case TAGALONG_TAG: return EXPORT(named, tag)(pack, w[0], w[1], w[2], w[3]);
    case TAGALONG_UNTAG: return EXPORT(named, untag)(pack, w[0], w[1], w[2], w[3]);
    case TAGALONG_ACTORS: return EXPORT(named, actors)(pack, w[0], w[1], w[2]);
    case TAGALONG_RUN: return EXPORT(packed, run)(pack, w[0], w[1]);
    }
    tagalong_module_trap(WASM_RT_TRAP_CALL_INDIRECT);
}

static void release(void *state, TagalongFunction function, uint32_t address) {
    w2c_pack *pack = (w2c_pack *)state;
    switch (function) {
    case TAGALONG_MANIFEST: CLEANUP(game, manifest)(pack, address); break;
    case TAGALONG_START: CLEANUP(game, start)(pack, address); break;
    case TAGALONG_SAVE: CLEANUP(game, save)(pack, address); break;
    case TAGALONG_LOAD: CLEANUP(game, load)(pack, address); break;
    case TAGALONG_LOAD_DROPPING_MISSING: CLEANUP(game, load0x2Ddropping0x2Dmissing)(pack, address); break;
    case TAGALONG_SEND: CLEANUP(named, send)(pack, address); break;
    case TAGALONG_PREVIEW: CLEANUP(named, preview)(pack, address); break;
    case TAGALONG_ADVANCE: CLEANUP(named, advance)(pack, address); break;
    case TAGALONG_QUERY: CLEANUP(named, query)(pack, address); break;
    case TAGALONG_GET: CLEANUP(named, get)(pack, address); break;
    case TAGALONG_SET: CLEANUP(named, set)(pack, address); break;
    case TAGALONG_SPAWN: CLEANUP(named, spawn)(pack, address); break;
    case TAGALONG_DESPAWN: CLEANUP(named, despawn)(pack, address); break;
    case TAGALONG_TAG: CLEANUP(named, tag)(pack, address); break;
    case TAGALONG_UNTAG: CLEANUP(named, untag)(pack, address); break;
    case TAGALONG_ACTORS: CLEANUP(named, actors)(pack, address); break;
    // These leave nothing to free.
    case TAGALONG_REALLOCATE:
    case TAGALONG_DIGEST:
    case TAGALONG_RUN: break;
    }
}

static uint32_t run_short(void *state, uint32_t count, const double *c) {
    return EXPORT(packed, run0x2Dshort)((w2c_pack *)state, count, c[0], c[1], c[2], c[3], c[4], c[5]);
}

static const TagalongModule MODULE = {
    TAGALONG_EXPORT_VERSION, sizeof(w2c_pack), fuses_arithmetic, memory_of, instantiate, destroy, call, release, run_short,
};

#endif
