"""Compiles a core module, and calls its functions within limits.

Calls go straight to wasmtime's C library: `wasmtime.Func` rebuilds a function's type each time, which costs many times
the call itself. The C function checks nothing, so `compile_module` checks every signature once.
"""

import ctypes
import functools
import math
import os
import threading
import time
from dataclasses import dataclass
from typing import Any

import wasmtime
from wasmtime import _ffi

from ._error import TagalongError, bad_argument, bad_component

CLOCK_TICK_SECONDS = 0.05
MOST_TICKS = 2**32

REALLOC = "cabi_realloc"
DIGEST = "tagalong:pack/game@1.0.0#digest"

# The core parameters of each function that returns its result in memory.
_PARAMETERS = {
    "game": {"manifest": [], "start": ["i64"], "save": [], "load": ["i32"] * 2},
    "named": {
        "send": ["i32"] * 4,
        "preview": ["i32"] * 4,
        "advance": ["i64"],
        "query": ["i32"] * 4,
        "get": ["i32"] * 7,
        "set": ["i32"] * 9,
        "spawn": ["i32"] * 9,
        "despawn": ["i32"] * 2,
        "tag": ["i32"] * 4,
        "untag": ["i32"] * 4,
        "actors": ["i32"] * 3,
    },
    "packed": {"run": ["i32"] * 2},
}
EXPORTS = {name: f"tagalong:pack/{area}@1.0.0#{name}" for area, names in _PARAMETERS.items() for name in names}
RELEASES = {name: f"cabi_post_{export}" for name, export in EXPORTS.items() if name != "run"}

_SIGNATURES: dict[str, tuple[list[str], list[str]]] = {
    REALLOC: (["i32"] * 4, ["i32"]),
    DIGEST: ([], ["i64"]),
    **{EXPORTS[name]: (types, ["i32"]) for area in _PARAMETERS.values() for name, types in area.items()},
    **{release: (["i32"], []) for release in RELEASES.values()},
}
_MOST_PARAMETERS = max(len(parameters) for parameters, _ in _SIGNATURES.values())
_WORDS_PER_SLOT = ctypes.sizeof(_ffi.wasmtime_val_raw_t) // 8

# A function object of our own, with no `argtypes` to convert through.
_call_unchecked = _ffi.dll["wasmtime_func_call_unchecked"]
_call_unchecked.restype = ctypes.c_void_p


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The sandbox's limits. The defaults are above anything that a pack's own limits let it use."""

    component_bytes: int = 64 << 20
    memory_bytes: int = 1 << 30
    """For each world. One that needs more is lost."""
    seconds: float = 60.0
    """For each call. A world that runs past it is lost."""

    def __post_init__(self) -> None:
        # wasmtime reads a negative size as no limit at all.
        if not (self.component_bytes > 0 and 0 < self.memory_bytes < 2**63 and self.seconds > 0):
            raise bad_argument("every limit must be above 0, and `memory_bytes` below 2**63")


@functools.cache
def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.epoch_interruption = True
    config.wasm_multi_memory = False
    config.wasm_memory64 = False
    config.wasm_relaxed_simd = False
    # Views of the memory then outlive its growth.
    config.memory_may_move = False
    # The compiler's thread pool does not survive a fork, and a child would wait for it for ever.
    config.parallel_compilation = False
    engine = wasmtime.Engine(config)

    def keep_time() -> None:
        while True:
            time.sleep(CLOCK_TICK_SECONDS)
            engine.increment_epoch()

    def start_clock() -> None:
        threading.Thread(target=keep_time, name="tagalong-clock", daemon=True).start()

    start_clock()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=start_clock)
    return engine


@dataclass(frozen=True)
class Compiled:
    engine: wasmtime.Engine
    module: wasmtime.Module
    limits: Limits


def compile_module(core: bytes, limits: Limits) -> Compiled:
    engine = _engine()
    try:
        module = wasmtime.Module(engine, core)
    except wasmtime.WasmtimeError as error:
        raise bad_component(f"this is not valid WebAssembly: {_root_cause(error)}") from None
    if module.imports:
        raise bad_component(f"the component asks to import `{module.imports[0].name}`; a pack may import nothing")
    exports = {export.name: export.type for export in module.exports}
    for name, signature in _SIGNATURES.items():
        found = exports.get(name)
        if not isinstance(found, wasmtime.FuncType):
            raise bad_component(f"this is not a Tagalong pack: it does not export `{name}`")
        if ([str(type_) for type_ in found.params], [str(type_) for type_ in found.results]) != signature:
            raise bad_component(f"this is not a Tagalong pack: `{name}` has the wrong type")
    memory = exports.get("memory")
    if not isinstance(memory, wasmtime.MemoryType) or memory.is_shared:
        raise bad_component("this is not a Tagalong pack: it does not export `memory`")
    return Compiled(engine, module, limits)


def _root_cause(error: Exception) -> str:
    return str(error).strip("\0\n ").rpartition("\n")[2].strip()


def _failure(error: Exception) -> TagalongError:
    if isinstance(error, wasmtime.Trap) and error.trap_code == wasmtime.TrapCode.INTERRUPT:
        return bad_component("the component ran past its time limit")
    return bad_component(f"the component failed: {_root_cause(error)}")


class Sandbox:
    """One instance of the module."""

    def __init__(self, compiled: Compiled) -> None:
        limits = compiled.limits
        self._store = wasmtime.Store(compiled.engine)
        self._store.set_limits(memory_size=limits.memory_bytes, memories=1, tables=4, table_elements=1 << 20)
        self._ticks_per_call = math.ceil(min(limits.seconds / CLOCK_TICK_SECONDS, MOST_TICKS)) + 1
        self.restart_clock()
        try:
            exports: Any = wasmtime.Instance(self._store, compiled.module, []).exports(self._store)
        except (wasmtime.WasmtimeError, wasmtime.Trap) as error:
            raise _failure(error) from None
        self._memory: wasmtime.Memory = exports["memory"]
        self._functions = {name: ctypes.byref(exports[name]._func) for name in _SIGNATURES}
        self._context = self._store._context()
        self._slots = (ctypes.c_uint64 * (_MOST_PARAMETERS * _WORDS_PER_SLOT))()
        self._slot_count = ctypes.c_size_t(_MOST_PARAMETERS)
        self._trap = ctypes.POINTER(_ffi.wasm_trap_t)()
        self._trap_address = ctypes.byref(self._trap)

    def restart_clock(self) -> None:
        self._store.set_epoch_deadline(self._ticks_per_call)

    def view(self) -> memoryview:
        """The memory at its present size. It is valid for as long as this sandbox lives."""
        return memoryview(self._memory.get_buffer_ptr(self._store)).cast("B")

    def call(self, name: str, *parameters: int) -> int:
        """Gives the bits of the result; those above its width mean nothing. After an error, call nothing more."""
        slots = self._slots
        for index, parameter in enumerate(parameters):
            slots[index * _WORDS_PER_SLOT] = parameter
        error = _call_unchecked(self._context, self._functions[name], slots, self._slot_count, self._trap_address)
        if error:
            raise _failure(wasmtime.WasmtimeError._from_ptr(ctypes.cast(error, ctypes.POINTER(_ffi.wasmtime_error_t))))
        if self._trap:
            raise _failure(wasmtime.Trap._from_ptr(self._trap))
        result: int = slots[0]
        return result
