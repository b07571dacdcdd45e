import asyncio

from crowd import crowd


def test_fifty_clients_lose_and_double_no_action():
    waits = asyncio.run(crowd(seconds=3, tick_ms=50))
    assert all(len(waits[tool]) >= 50 for tool in ["say", "move", "wait"])
