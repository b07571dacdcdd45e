"""A pack through wasmtime's component API alone, with nothing from this package."""

from pathlib import Path

from wasmtime import Engine, Store
from wasmtime.component import Component, Linker, Record, Variant


def field(name, case, payload):
    record = Record()
    record.name, record.value = name, Variant(case, payload)
    return record


def instantiate(path):
    """Gives `function(interface, name)`, which gives a callable."""
    engine = Engine()
    store = Store(engine)
    instance = Linker(engine).instantiate(store, Component(engine, Path(path).read_bytes()))

    def function(interface, name):
        exports = instance.get_export_index(store, f"tagalong:pack/{interface}@1.0.0")
        found = instance.get_func(store, instance.get_export_index(store, name, exports))
        return lambda *parameters: found(store, *parameters)

    return function
