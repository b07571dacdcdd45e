"""The command beside other programs, and when it is interrupted. Wine turns SIGINT into Ctrl-C."""

import json
import signal
import subprocess
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from system import COMMAND, WINDOWS, compiled, run, started, typed

MORE_RULES = "fact (int)gold\n"


def status(pack: Path, save: Path) -> str:
    arguments = ["run", typed(pack), "--load", typed(save), "--script", "-", "--format", "json"]
    return str(json.loads(run(*arguments, at=pack, typing='{"query": "status"}\r\n').stdout)["value"])


def test_a_file_that_a_game_has_open_is_replaced_whole_or_not_at_all(home: Path, pack: Path, tmp_path: Path) -> None:
    build = ["build", typed(pack), "-o", "camp.wasm"]
    run(*build, at=home)
    old = (home / "camp.wasm").read_bytes()
    (pack / "more.kdl").write_text(MORE_RULES)

    with started("camp.wasm", at=home, command=compiled(Path(__file__).with_name("hold.c"), tmp_path)) as game:
        game.read_until("holding")
        done = subprocess.run([*COMMAND, *build], cwd=home, input="", capture_output=True, encoding="utf-8")
        game.input.close()
        assert int(game.output.read()) == len(old)
    if WINDOWS:
        # `fopen` lets nobody replace the file.
        assert (done.returncode, (home / "camp.wasm").read_bytes()) == (1, old)
        assert "cannot write `camp.wasm`" in done.stderr
        run(*build, at=home)
    assert b"gold" in (home / "camp.wasm").read_bytes()
    assert sorted(file.name for file in home.iterdir()) == ["camp.wasm", "my packs"]


def test_watching_builds_again_until_ctrl_c(home: Path, pack: Path) -> None:
    with started("build", typed(pack), "-o", "camp.wasm", "--watch", at=home) as watcher:
        watcher.read_until("Watching")
        (pack / "more.kdl").write_text(MORE_RULES)
        while b"gold" not in (home / "camp.wasm").read_bytes():
            watcher.read_until("Watching")
        watcher.process.send_signal(signal.SIGINT)
        assert watcher.process.wait() != -signal.SIGKILL


def test_ctrl_c_saves_a_game_at_the_prompt(home: Path, pack: Path) -> None:
    with started("play", typed(pack), "--save", "camp.save", at=home) as game:
        game.send(b"/recruit mira\r\n")
        game.read_until("Mira (60)")
        game.process.send_signal(signal.SIGINT)
        assert game.process.wait() == 0
    assert status(pack, home / "camp.save") == "Mira (60)"


def test_ctrl_c_saves_a_served_game(home: Path, pack: Path) -> None:
    run("play", typed(pack), "--save", "before.save", at=home, typing="/recruit osk\r\n")
    arguments = ["serve", typed(pack), "--port", "0", "--load", "before.save", "--save", "after.save"]
    with started(*arguments, "--format", "json", at=home) as server:
        with build_opener(ProxyHandler({})).open(json.loads(server.output.readline())["players"]) as page:
            assert page.status == 200
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0
    assert status(pack, home / "after.save") == "Osk (30)"
