"""Sets up wasmtime: the address space of a world, the cache of compiled code, and the clock behind time limits."""

import functools
import json
import os
import tempfile
import threading
import time
from pathlib import Path

import wasmtime

from ._error import bad_argument

CLOCK_TICK_SECONDS = 0.05
PAGE_BYTES = 64 << 10
MOST_MEMORY_BYTES = 4 << 30

_cache: Path | None = None
_engines: list[wasmtime.Engine] = []


def set_cache(folder: str | os.PathLike[str] | None) -> None:
    """From now on, this process keeps compiled code in a folder, which is made if need be. None turns that off.

    What lies there is run without checks, so only this user may be able to write to it.
    """
    global _cache
    path = None if folder is None else Path(folder).absolute()
    if path:
        try:
            path.mkdir(parents=True, exist_ok=True)
            _config_with(path)
        except (OSError, ValueError, wasmtime.WasmtimeError) as error:
            raise bad_argument(f"cannot keep a cache in `{folder}`: {error}") from None
    _cache = path


def engine_for(memory_bytes: int) -> wasmtime.Engine:
    """The engine whose worlds each reserve this much address space, in whole pages."""
    pages = (min(memory_bytes, MOST_MEMORY_BYTES) + PAGE_BYTES - 1) // PAGE_BYTES
    return _engine(pages * PAGE_BYTES, _cache)


@functools.cache
def _engine(reserved_bytes: int, cache: Path | None) -> wasmtime.Engine:
    config = _config_with(cache)
    config.epoch_interruption = True
    config.wasm_multi_memory = False
    config.wasm_memory64 = False
    config.wasm_relaxed_simd = False
    config.memory_reservation = reserved_bytes
    config.memory_reservation_for_growth = 0
    config.memory_guard_size = PAGE_BYTES
    # Views of the memory then outlive its growth.
    config.memory_may_move = False
    # The compiler's thread pool does not survive a fork, and a child would wait for it for ever.
    config.parallel_compilation = False
    engine = wasmtime.Engine(config)
    _engines.append(engine)
    _keep_time()
    return engine


def _config_with(cache: Path | None) -> wasmtime.Config:
    config = wasmtime.Config()
    if cache:
        # Wasmtime takes the folder's name only from a TOML file, whose strings are escaped as JSON's are.
        with tempfile.TemporaryDirectory() as scratch:
            settings = Path(scratch, "cache.toml")
            settings.write_text(f"[cache]\ndirectory = {json.dumps(str(cache), ensure_ascii=False)}\n", "utf-8")
            config.cache = str(settings)
    return config


# Two threads that load their first packs at once must not start two clocks, which would halve every time limit.
_clock_unclaimed = threading.Lock()


def _keep_time() -> None:
    if _clock_unclaimed.acquire(blocking=False):
        _start_clock()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=_start_clock)


def _start_clock() -> None:
    threading.Thread(target=_tick, name="tagalong-clock", daemon=True).start()


def _tick() -> None:
    while True:
        time.sleep(CLOCK_TICK_SECONDS)
        for engine in _engines:
            engine.increment_epoch()
