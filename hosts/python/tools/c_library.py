"""A pack through libtagalong and ctypes: the route that this package does not take, kept to measure it."""

import json
import os
from array import array
from ctypes import CDLL, byref, c_char_p, c_size_t, c_uint64, c_void_p, string_at
from pathlib import Path


class World:
    def __init__(self, path):
        self.library = library = CDLL(str(Path(os.environ["TAGALONG_LIB"], "libtagalong.so")))
        for function, result, parameters in [
            (library.tagalong_error_message, c_char_p, []),
            (library.tagalong_pack_new, c_void_p, [c_char_p, c_size_t, c_void_p]),
            (library.tagalong_world_new, c_void_p, [c_void_p, c_uint64]),
            (library.tagalong_play, c_char_p, [c_void_p, c_char_p]),
            (library.tagalong_run, c_void_p, [c_void_p, c_void_p, c_size_t, c_void_p]),
        ]:
            function.restype, function.argtypes = result, parameters
        component = Path(path).read_bytes()
        pack = self.checked(library.tagalong_pack_new(component, len(component), None))
        self.world = self.checked(library.tagalong_world_new(pack, 0))

    def checked(self, result):
        if result is None:
            raise RuntimeError(self.library.tagalong_error_message().decode())
        return result

    def send(self, event, **args):
        call = json.dumps({"send": event, "args": args}).encode()
        return json.loads(self.checked(self.library.tagalong_play(self.world, call)))["outcomes"]

    def run(self, calls):
        count = c_size_t()
        reply = self.checked(self.library.tagalong_run(self.world, *calls.buffer_info(), byref(count)))
        return array("d", string_at(reply, count.value * calls.itemsize))
