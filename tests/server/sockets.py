"""WebSocket clients: a player, the workbench, and one that breaks the rules."""

import itertools
import json
import socket
import struct
import time

from websockets.sync.client import connect

from program import PATIENCE


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Conversation:
    def __init__(self, server, path):
        self.socket = connect(f"ws://{server.host}{path}", proxy=None, max_size=None, max_queue=None).__enter__()
        self.ids = itertools.count(1)
        self.unread = []

    def post(self, request):
        request_id = next(self.ids)
        self.socket.send(json.dumps({"id": request_id, **request}))
        return request_id

    def receive(self, is_wanted):
        """Takes the first such message, and keeps the others."""
        for index in itertools.count():
            if index == len(self.unread):
                self.unread.append(json.loads(self.socket.recv(PATIENCE)))
            if is_wanted(self.unread[index]):
                return self.unread.pop(index)
        raise AssertionError

    def answer(self, request_id):
        return self.receive(lambda message: "id" in message and message["id"] == request_id)

    def close(self):
        self.socket.close()


class Player(Conversation):
    def __init__(self, server):
        super().__init__(server, "/ws/player")

    def start(self, tool, /, **args):
        return self.post({"tool": tool, "args": args})

    def ask(self, tool, /, **args):
        return self.answer(self.start(tool, **args))

    def call(self, tool, /, **args):
        answer = self.ask(tool, **args)
        assert "value" in answer, answer
        return answer["value"]

    def error(self, tool, /, **args):
        return self.ask(tool, **args)["error"]["code"]

    def tally(self):
        """Waits out the rate limit."""
        return json.loads(eventually(lambda: self.ask("tally").get("value")))

    def claim(self, name):
        """Waits for the name to be free."""
        return eventually(lambda: self.ask("identify", name=name).get("value"))

    def perceive(self, part):
        return self.receive(lambda message: part in message.get("perceived", {}).get("value", ""))["perceived"]["value"]


class Workbench(Conversation):
    def __init__(self, server):
        super().__init__(server, f"/ws/workbench?token={server.token}")

    def order(self, do, **fields):
        answer = self.answer(self.post({"do": do, **fields}))
        assert "error" not in answer, answer
        return answer.get("value", answer.get("outcomes"))

    def call(self, **line):
        return self.order("call", call=line)


UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def frame(payload):
    """A text frame of under 64 KiB, masked with zeros."""
    length = bytes([0x80 | len(payload)]) if len(payload) < 126 else b"\xfe" + struct.pack(">H", len(payload))
    return b"\x81" + length + bytes(4) + payload


class Bare:
    """A TCP connection that sends whatever it is given, and reads only when asked."""

    def __init__(self, server):
        self.host = server.host
        self.socket = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
        self.send = self.socket.sendall

    def request(self, path, headers=(), body=b""):
        """Gives the status. A header whose value is `None` is left out."""
        headers = {"Host": self.host, "Content-Length": len(body), **dict(headers)}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value is not None)
        self.send(f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\n{lines}\r\n".encode() + body)
        return int(self.read_until(b"\r\n\r\n").split()[1])

    def read_until(self, ending):
        read = b""
        while not read.endswith(ending):
            byte = self.socket.recv(1)
            assert byte, read
            read += byte
        return read

    def start(self, tool, **args):
        self.send(frame(json.dumps({"id": "bare", "tool": tool, "args": args}).encode()))

    def identify(self, name):
        assert self.request("/ws/player", UPGRADE) == 101
        self.start("identify", name=name)
        self.read_until(b'"id":"bare"')

    def vanish(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.socket.close()

    def close(self):
        self.socket.close()
