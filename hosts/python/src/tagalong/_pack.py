import json
import os
from pathlib import Path
from typing import Self

from ._binary import core_module
from ._error import bad_argument, bad_component
from ._floats import DefaultFloats
from ._instance import Instance
from ._manifest import Manifest
from ._memory import Memory
from ._nesting import check_nesting
from ._sandbox import Limits, compile_module
from ._world import World

DEFAULT_LIMITS = Limits()


class Pack:
    """A pack, compiled to machine code once for all of its worlds."""

    def __init__(self, component: bytes | bytearray | memoryview, limits: Limits = DEFAULT_LIMITS) -> None:
        """Takes what `tagalong build` writes, with or without `--core`."""
        if not isinstance(component, bytes | bytearray | memoryview):
            raise bad_argument("a pack is given as its bytes; `Pack.from_file` takes a path")
        file = bytes(component)
        if len(file) > limits.component_bytes:
            raise bad_component(f"the component is larger than {limits.component_bytes} bytes")
        # The compiler works out constants, and the manifest holds bounds.
        with DefaultFloats():
            self._compiled = compile_module(core_module(file), limits)
            manifest = Instance(self._compiled).call("manifest", lambda _: (), Memory.read_text)
            try:
                check_nesting(manifest)
                self.manifest: Manifest = json.loads(manifest)
            except (ValueError, RecursionError) as error:
                raise bad_component(f"the manifest is malformed: {error}") from None

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], limits: Limits = DEFAULT_LIMITS) -> Self:
        with Path(path).open("rb") as file:
            return cls(file.read(limits.component_bytes + 1), limits)

    def world(self, seed: int = 0) -> World:
        """Begins a new game. The same seed gives the same rolls."""
        return World(self, Instance(self._compiled), seed)
