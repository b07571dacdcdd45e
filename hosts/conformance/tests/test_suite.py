"""The suite fails when it should, and its records cover what they must."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from suite import trials
from suite.cases import CASES, SAVE, Case, sources
from suite.hosts import FOLDER, HOSTS, REFERENCE, Host, HostError


@dataclass(frozen=True)
class Faulty(Host):
    """The command line, with something in its output replaced."""

    right: str = ""
    wrong: str = ""

    def output(self, pack: Path, script: Path) -> str:
        return REFERENCE.output(pack, script).replace(self.right, self.wrong)


@pytest.fixture(scope="module")
def edges(tmp_path_factory: pytest.TempPathFactory) -> Case:
    case = Case("edges", sources()["edges"], tmp_path_factory.mktemp("built"))
    case.build()
    return case


def run_suite(*options: str | Path, **environment: str) -> subprocess.CompletedProcess[str]:
    paths = os.pathsep.join(str(FOLDER / path) for path in ("conformance", "python/src"))
    command = [sys.executable, "-m", "suite", "--pack", "first", *options]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": paths} | environment)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("0.30000000000000004", "0.3"), ("🐺", "?"), ("overflow", "limit"), ('"}\n', '"}\n{}\n'), ("544147", "544148")],
    ids=["float", "text", "error", "extra line", "save"],
)
def test_a_host_that_differs_fails(edges: Case, right: str, wrong: str) -> None:
    with pytest.raises(trials.Mismatch):
        trials.play_through(Faulty("faulty", "", right=right, wrong=wrong), edges)


def test_only_the_halfway_save_leads_to_the_rest_of_the_record(edges: Case) -> None:
    trials.resume(REFERENCE, edges, trials.play_through(REFERENCE, edges))
    [new_game] = edges.play(REFERENCE, [SAVE])
    with pytest.raises(trials.Mismatch):
        trials.resume(REFERENCE, edges, json.loads(new_game)["value"])


@pytest.mark.parametrize("host", [host for host in HOSTS if host.is_native], ids=lambda host: host.name)
def test_a_native_player_heeds_the_floating_point_mode(edges: Case, host: Host) -> None:
    """One that ignored it would pass in every mode."""
    if host.missing():
        pytest.skip("this host is not installed")
    with pytest.raises(HostError, match="no floating-point mode called `sideways`"):
        edges.play(replace(host, float_mode="sideways"), [SAVE])


def test_a_record_that_is_cut_short_fails(edges: Case, tmp_path: Path) -> None:
    copy = replace(edges, records=tmp_path)
    shutil.copy(edges.script_file, tmp_path)
    copy.expected_file.write_text(edges.expected()[0], "utf-8")
    with pytest.raises(trials.Mismatch):
        trials.play_through(REFERENCE, copy)


def test_a_missing_record_fails_until_it_is_written(tmp_path: Path) -> None:
    before = run_suite("--host", "rust", "--records", tmp_path)
    assert (before.returncode, "--update" in before.stderr) == (1, True)
    assert run_suite("--update", "--records", tmp_path).returncode == 0
    assert run_suite("--host", "rust", "--records", tmp_path).returncode == 0


@pytest.mark.parametrize("options", [["--strict"], ["--host", "pulley"]])
def test_a_missing_host_fails(options: list[str], tmp_path: Path) -> None:
    done = run_suite(*options, TAGALONG_LIB=str(tmp_path))
    assert (done.returncode, "pulley needs" in done.stderr) == (1, True)


def test_a_host_that_cannot_run_fails(tmp_path: Path) -> None:
    (tmp_path / "libtagalong.so").touch()
    done = run_suite("--host", "c", "--host", "rust", TAGALONG_LIB=str(tmp_path))
    assert (done.returncode, "FAILED c" in done.stdout, "1 of 2 hosts" in done.stdout) == (1, True, True)


def test_no_record_outlives_its_pack() -> None:
    assert {file.name.partition(".")[0] for file in CASES.iterdir()} == set(sources())


@pytest.mark.parametrize("code", ["overflow", "division-by-zero", "limit", "bad-argument", "corrupt-save"])
def test_the_records_hold_each_kind_of_failure(edges: Case, code: str) -> None:
    assert any(line.startswith(f'{{"error":{{"code":"{code}"') for line in edges.expected())


def test_the_translated_record_reads_stored_text_from_a_save(tmp_path: Path) -> None:
    case = Case("translated", sources()["translated"], tmp_path)
    resumed = case.expected()[case.script().index(SAVE) + 1 :]
    for entry in ("Mira znalazła 22 monety.", "Mira hat 22 Münzen gefunden.", "Mira found 22 coins."):
        assert any(entry in answer for answer in resumed)


def test_the_translated_script_has_the_same_saves_and_digests_in_the_source_language(tmp_path: Path) -> None:
    case = Case("translated", sources()["translated"], tmp_path)
    case.build()

    def states(script: list[str]) -> list[str]:
        played = zip(script, case.play(REFERENCE, script), strict=True)
        return [answer for line, answer in played if json.loads(line).keys() & {"save", "digest"}]

    assert states(case.script()) == states([line for line in case.script() if "language" not in json.loads(line)])
