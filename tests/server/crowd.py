"""50 clients play frontier at once, and each checks that the world took its actions once each, in order.

Usage: .venv/bin/python crowd.py [SECONDS [TICK_MS]]
"""

import asyncio
import json
import random
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from pathlib import Path

from websockets.asyncio.client import connect

from mcp_player import SESSION, SESSIONLESS, mcp_player
from program import FRONTIER, HERE, PATIENCE, Server

SOCKET = "socket"
TRANSPORTS = [SOCKET] * 40 + [SESSION] * 5 + [SESSIONLESS] * 5
# Seconds between a reply and the next call, which keeps a client under the rate limit.
PAUSE = 0.05


class SocketPlayer:
    def __init__(self, socket):
        self.socket = socket
        self.last_id = 0

    async def call(self, tool, /, **args):
        self.last_id += 1
        await self.socket.send(json.dumps({"id": self.last_id, "tool": tool, "args": args}))
        while "id" not in (message := json.loads(await self.socket.recv())):
            pass
        assert message["id"] == self.last_id, message
        assert "value" in message, message
        return message["value"]


@asynccontextmanager
async def socket_player(server):
    async with connect(f"ws://{server.host}/ws/player", proxy=None, max_queue=None, open_timeout=PATIENCE) as socket:
        yield SocketPlayer(socket)


def actions(number):
    """Each tool, its arguments, and what it adds to the checksum."""
    dice = random.Random(number)
    while True:
        words = f"{number} says {dice.getrandbits(dice.randint(20, 200))}"
        yield "say", {"words": words}, len(words)
        # Within the camp, where nothing blocks or bites.
        x, y = dice.randint(16, 17), dice.randint(15, 17)
        yield "move", {"x": x, "y": y}, x * 32 + y
        yield "wait", {"ticks": 2}, 1000


async def play(server, number, together, seconds, waits):
    transport = TRANSPORTS[number]
    async with socket_player(server) if transport == SOCKET else mcp_player(server.mcp, transport) as player:
        await player.call("identify", name=f"Player {number}")
        await together.wait()
        made, checksum, end = 0, 0, time.monotonic() + seconds
        for tool, args, amount in actions(number):
            began = time.monotonic()
            if began > end and made >= 3:
                break
            reply = await player.call(tool, **args)
            waits[tool].append(time.monotonic() - began)
            assert f'player "Player {number}" at' in reply.split("## You")[1].splitlines()[1], reply
            assert "Refused" not in reply, reply
            assert tool != "say" or f"You said: {args['words']}\n" in reply, reply
            made, checksum = made + 1, (checksum * 31 + amount) % 1000003
            await asyncio.sleep(PAUSE)
        await together.wait()
        assert json.loads(await player.call("ledger")) == [made, checksum]


async def crowd(seconds, tick_ms):
    """Gives the seconds that each call took, by tool."""
    waits, together = defaultdict(list), asyncio.Barrier(len(TRANSPORTS))
    with tempfile.TemporaryDirectory() as folder:
        pack = shutil.copytree(FRONTIER, Path(folder, "frontier"))
        shutil.copy(HERE / "ledger.kdl", pack)
        with Server(pack, tick_ms=tick_ms) as server:
            async with asyncio.timeout(seconds + PATIENCE), asyncio.TaskGroup() as players:
                for number in range(len(TRANSPORTS)):
                    players.create_task(play(server, number, together, seconds, waits))
    return waits


def main(seconds=60, tick_ms=250):
    waits = asyncio.run(crowd(seconds, tick_ms))
    print(f"{len(TRANSPORTS)} clients, {seconds} s: {sum(map(len, waits.values()))} actions, none lost or doubled")
    for tool, taken in waits.items():
        median, high = (statistics.quantiles(taken, n=100)[cut] * 1000 for cut in (49, 98))
        print(f"{tool}: {len(taken)} calls, median {median:.0f} ms, 99th percentile {high:.0f} ms")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
