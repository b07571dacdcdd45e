"""The conformance suite, on the command and on libtagalong, with and without its JIT."""

import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest

from suite import trials
from suite.cases import ADD_ONS, Case, sources
from suite.hosts import FOLDER, REFERENCE, Host, execute
from system import COMMAND, compiled, run, typed


@dataclass(frozen=True)
class Command(Host):
    def output(self, pack: Path, script: Path) -> str:
        # Exit 1 only says that a line failed, which some are meant to.
        return execute([*COMMAND, "run", typed(pack), "--script", typed(script), "--format", "json"], good_exits=(0, 1))


@dataclass(frozen=True)
class Library(Host):
    def output(self, pack: Path, script: Path) -> str:
        mode = f"FLOAT_MODE={self.float_mode or 'default'}"
        return execute(["env", mode, *shlex.split(self.player), *self.options, typed(pack), typed(script)])


@pytest.fixture(scope="session")
def hosts(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Host]:
    player = shlex.join(compiled(FOLDER / "c/tools/play.c", tmp_path_factory.mktemp("player"), links_library=True))
    every = (Command("command", ""), Library("c", player), Library("pulley", player, options=("--no-jit",)))
    return {host.name: host for host in every}


@pytest.fixture(scope="session", params=list(sources()))
def case(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Case:
    case = Case(request.param, sources()[request.param], tmp_path_factory.mktemp("case"))
    case.build()
    return case


@pytest.fixture(scope="session")
def linux_save(case: Case) -> str:
    return trials.play_through(REFERENCE, case)


def test_the_module_is_the_one_that_linux_builds(case: Case, tmp_path: Path) -> None:
    add_ons = [f"--with={typed(FOLDER / f'conformance/add-ons/{name}.kdl')}" for name in ADD_ONS.get(case.name, ())]
    run("build", typed(case.source), *add_ons, "-o", "built.wasm", at=tmp_path)
    assert (tmp_path / "built.wasm").read_bytes() == case.component.read_bytes()


@pytest.mark.parametrize("name", ["command", "c", "pulley"])
def test_it_prints_the_record_and_shares_saves(hosts: dict[str, Host], name: str, case: Case, linux_save: str) -> None:
    assert trials.play_through(hosts[name], case) == linux_save
    trials.resume(hosts[name], case, linux_save)


@pytest.mark.parametrize("name", ["c", "pulley"])
def test_the_library_agrees_in_every_floating_point_mode(hosts: dict[str, Host], name: str, tmp_path: Path) -> None:
    case = Case("modes", sources()["modes"], tmp_path)
    case.build()
    trials.play_in_every_mode(hosts[name], case)
