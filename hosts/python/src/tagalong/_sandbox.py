"""Compiles a core module, and calls its functions within limits.

Calls go straight to wasmtime's C library: `wasmtime.Func` rebuilds a function's type each time, which costs many times
the call itself. They are its asynchronous calls, because those run on a stack of the store's own: on the thread's
stack, which may be small, a module that recurses without end would kill the process before it met wasmtime's limit.
"""

import ctypes
import math
from dataclasses import dataclass
from typing import Any

import wasmtime
from wasmtime import _ffi

from ._engine import CLOCK_TICK_SECONDS, engine_for
from ._error import TagalongError, bad_argument, bad_component
from ._floats import DefaultFloats

MOST_TICKS = 2**32

REALLOC = "cabi_realloc"
DIGEST = "tagalong:pack/game@1.0.0#digest"
# A pack from a compiler that had no add-ons lacks this one.
LOAD_DROPPING = "load-dropping-missing"

# The core parameters of each function that returns its result in memory.
_PARAMETERS = {
    "game": {"manifest": [], "start": ["i64"], "save": [], "load": ["i32"] * 2, LOAD_DROPPING: ["i32"] * 2},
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

_KINDS = {"i32": _ffi.WASMTIME_I32, "i64": _ffi.WASMTIME_I64}
_WORDS_PER_VALUE = ctypes.sizeof(_ffi.wasmtime_val_t) // 8
_PAYLOAD_WORD = _ffi.wasmtime_val_t.of.offset // 8


class _Future(ctypes.c_void_p):
    """ctypes gives a subclass back as a pointer, where it would turn `c_void_p` into an int."""


# These are function objects of our own, with no `argtypes` to convert through. Only polling runs the module, so the
# others keep the GIL, which is quicker.
_keeping_gil = ctypes.PyDLL(_ffi.dll._name)
_begin_call = _keeping_gil["wasmtime_func_call_async"]
_begin_call.restype = _Future
_poll = _ffi.dll["wasmtime_call_future_poll"]
_poll.restype = ctypes.c_bool
_delete_future = _keeping_gil["wasmtime_call_future_delete"]
_delete_future.restype = None


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The sandbox's limits. The defaults are above anything that a pack's own limits let it use."""

    component_bytes: int = 64 << 20
    memory_bytes: int = 1 << 30
    """For each world, which reserves this much address space. One that needs more is lost."""
    seconds: float = 60.0
    """For each call. A world that runs past it is lost."""

    def __post_init__(self) -> None:
        # wasmtime reads a negative size as no limit at all.
        if not (self.component_bytes > 0 and 0 < self.memory_bytes < 2**63 and self.seconds > 0):
            raise bad_argument("every limit must be above 0, and `memory_bytes` below 2**63")


@dataclass(frozen=True)
class Compiled:
    engine: wasmtime.Engine
    module: wasmtime.Module
    limits: Limits
    signatures: dict[str, tuple[list[str], list[str]]]


def compile_module(core: bytes, limits: Limits) -> Compiled:
    engine = engine_for(limits.memory_bytes)
    try:
        module = wasmtime.Module(engine, core)
    except wasmtime.WasmtimeError as error:
        raise bad_component(f"this is not valid WebAssembly: {_root_cause(error)}") from None
    if module.imports:
        raise bad_component(f"the component asks to import `{module.imports[0].name}`; a pack may import nothing")
    exports = {export.name: export.type for export in module.exports}
    absent = () if EXPORTS[LOAD_DROPPING] in exports else (EXPORTS[LOAD_DROPPING], RELEASES[LOAD_DROPPING])
    signatures = {name: signature for name, signature in _SIGNATURES.items() if name not in absent}
    for name, signature in signatures.items():
        found = exports.get(name)
        if not isinstance(found, wasmtime.FuncType):
            raise bad_component(f"this is not a Tagalong pack: it does not export `{name}`")
        if ([str(type_) for type_ in found.params], [str(type_) for type_ in found.results]) != signature:
            raise bad_component(f"this is not a Tagalong pack: `{name}` has the wrong type")
    memory = exports.get("memory")
    if not isinstance(memory, wasmtime.MemoryType) or memory.is_shared:
        raise bad_component("this is not a Tagalong pack: it does not export `memory`")
    return Compiled(engine, module, limits, signatures)


def _root_cause(error: Exception) -> str:
    return str(error).strip("\0\n ").rpartition("\n")[2].strip()


def _failure(error: Exception) -> TagalongError:
    if isinstance(error, wasmtime.Trap) and error.trap_code == wasmtime.TrapCode.INTERRUPT:
        return bad_component("the component ran past its time limit")
    return bad_component(f"the component failed: {_root_cause(error)}")


def _values(types: list[str]) -> "ctypes.Array[ctypes.c_uint64]":
    """An array of `wasmtime_val_t`, seen as words, which are quicker to read and write than its fields."""
    values = (_ffi.wasmtime_val_t * len(types))()
    for value, type_ in zip(values, types, strict=True):
        value.kind = _KINDS[type_]
    return (ctypes.c_uint64 * (len(types) * _WORDS_PER_VALUE)).from_buffer(values)


class _Function:
    """An export, with room for its parameters and result."""

    def __init__(self, function: wasmtime.Func, parameters: list[str], results: list[str]) -> None:
        self.parameters = _values(parameters)
        self.results = _values(results)
        self.for_call = (
            ctypes.byref(function._func),
            self.parameters,
            ctypes.c_size_t(len(parameters)),
            self.results,
            ctypes.c_size_t(len(results)),
        )


class Sandbox:
    """One instance of the module."""

    def __init__(self, compiled: Compiled) -> None:
        limits = compiled.limits
        self._store = wasmtime.Store(compiled.engine)
        self._store.set_limits(memory_size=limits.memory_bytes, memories=1, tables=4, table_elements=1 << 20)
        self._ticks_per_call = math.ceil(min(limits.seconds / CLOCK_TICK_SECONDS, MOST_TICKS)) + 1
        self.restart_clock()
        self._context = self._store._context()
        self._trap = ctypes.POINTER(_ffi.wasm_trap_t)()
        self._trap_address = ctypes.byref(self._trap)
        self._error = ctypes.POINTER(_ffi.wasmtime_error_t)()
        self._error_address = ctypes.byref(self._error)
        exports: Any = self._instantiate(compiled).exports(self._store)
        self._memory: wasmtime.Memory = exports["memory"]
        self._functions = {name: _Function(exports[name], *types) for name, types in compiled.signatures.items()}

    def restart_clock(self) -> None:
        self._store.set_epoch_deadline(self._ticks_per_call)

    def view(self) -> memoryview:
        """The memory at its present size. It is valid for as long as this sandbox lives."""
        return memoryview(self._memory.get_buffer_ptr(self._store)).cast("B")

    def call(self, name: str, *parameters: int) -> int:
        """Gives the bits of the result; those above its width mean nothing. After an error, call nothing more."""
        function = self._functions[name]
        for index, parameter in enumerate(parameters):
            function.parameters[index * _WORDS_PER_VALUE + _PAYLOAD_WORD] = parameter
        self._finish(_begin_call(self._context, *function.for_call, self._trap_address, self._error_address))
        result: int = function.results[_PAYLOAD_WORD] if function.results else 0
        return result

    def _instantiate(self, compiled: Compiled) -> wasmtime.Instance:
        """A module may have a start function, so this needs the same care as a call."""
        linker = wasmtime.Linker(compiled.engine)
        instance = _ffi.wasmtime_instance_t()
        with DefaultFloats():
            self._finish(
                _ffi.wasmtime_linker_instantiate_async(
                    linker.ptr(),
                    self._context,
                    compiled.module.ptr(),
                    ctypes.byref(instance),
                    self._trap_address,
                    self._error_address,
                )
            )
        return wasmtime.Instance._from_raw(instance)

    def _finish(self, future: object) -> None:
        try:
            while not _poll(future):
                pass
        finally:
            _delete_future(future)
        if self._error:
            raise _failure(wasmtime.WasmtimeError._from_ptr(self._error))
        if self._trap:
            raise _failure(wasmtime.Trap._from_ptr(self._trap))
