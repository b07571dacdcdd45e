"""bench.py FIRST.wasm COMBAT-WON-ID: microseconds for a call on packs/first, by each route from Python."""

import statistics
import sys
import time
import timeit
from array import array

import c_library
import component_api

from tagalong import Pack

BATCH = 1000
SAMPLES = 9

_, path, event = sys.argv


def microseconds(call):
    # Processor time, so that other programs disturb it less.
    timer = timeit.Timer(call, timer=time.thread_time)
    repeats = max(1, int(0.05 / (timer.timeit(20) / 20)))
    return statistics.median(timer.repeat(SAMPLES, repeats)) / repeats * 1e6


def report(route, send, run, sequence=lambda numbers: array("d", numbers)):
    one, batch = sequence([float(event)]), sequence([float(event)] * BATCH)
    print(route, microseconds(send), microseconds(lambda: run(one)), microseconds(lambda: run(batch)) / BATCH)


for route, world in [("python", Pack.from_file(path).world()), ("python-ctypes", c_library.World(path))]:
    world.send("recruit", who="mira")
    report(route, lambda world=world: world.send("combat-won"), world.run)

function = component_api.instantiate(path)
send = function("named", "send")
send("recruit", [component_api.field("who", "text", "mira")])
report("python-component", lambda: send("combat-won", []), function("packed", "run"), list)
