"""Loads and plays Tagalong packs."""

from ._engine import set_cache
from ._error import TagalongError
from ._interface import PackInterface
from ._manifest import Manifest
from ._pack import Pack
from ._sandbox import Limits
from ._values import Input, Outcome, Value
from ._world import World

__version__ = "0.1.0"

__all__ = [
    "Input",
    "Limits",
    "Manifest",
    "Outcome",
    "Pack",
    "PackInterface",
    "TagalongError",
    "Value",
    "World",
    "set_cache",
]
