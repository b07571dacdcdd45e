"""bench.py FIRST.wasm: the cost of a call on packs/first, through this package and through the component API."""

import statistics
import sys
import time
import timeit
from array import array

import component_api

from tagalong import Pack

BATCH = 1000
SAMPLES = 9


def microseconds(call, calls_made=1):
    timer = timeit.Timer(call, timer=time.thread_time)
    repeats = max(1, int(0.05 / (timer.timeit(20) / 20)))
    return statistics.median(timer.repeat(SAMPLES, repeats)) / repeats / calls_made * 1e6


started = time.thread_time()
pack = Pack.from_file(sys.argv[1])
print(f"Compiling the pack: {(time.thread_time() - started) * 1e3:.0f} ms.")

world = pack.world()
function = component_api.instantiate(sys.argv[1])
send, query, run = function("named", "send"), function("named", "query"), function("packed", "run")
who = [component_api.field("who", "text", "mira")]
world.send("recruit", who="mira")
send("recruit", who)
one = [float([event["name"] for event in pack.manifest["events"]].index("combat-won"))]
batch = one * BATCH
one_array, batch_array = array("d", one), array("d", batch)

print("| Call | This package, µs | Component API, µs |\n|---|--:|--:|")
for title, ours, theirs, calls_made in [
    ("`send`, no arguments, one outcome", lambda: world.send("combat-won"), lambda: send("combat-won", []), 1),
    ("`send`, one argument, refused", lambda: world.send("recruit", who="mira"), lambda: send("recruit", who), 1),
    ("`query` of an int", lambda: world.query("recovery"), lambda: query("recovery", []), 1),
    ("`run`, one event", lambda: world.run(one_array), lambda: run(one), 1),
    (f"`run`, each of {BATCH} events", lambda: world.run(batch_array), lambda: run(batch), BATCH),
]:
    print(f"| {title} | {microseconds(ours, calls_made):.3g} | {microseconds(theirs, calls_made):.3g} |")
