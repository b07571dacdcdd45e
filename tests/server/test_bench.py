"""`tagalong agent --script`: scores and transcripts."""

import shutil

import pytest

from program import FRONTIER, HALL, edit, json_lines, run, write_lines

WALKTHROUGH = FRONTIER / "walkthrough.jsonl"
MARK = {"tool": "mark", "args": {"worth": 1}}


def play(pack, script, *options):
    """Gives the turns and the score."""
    result = run("agent", pack, "--script", script, "--format", "json", *options)
    *turns, score = json_lines(result.stdout)
    assert (result.returncode != 0) == score["failed"]
    return turns, score


def test_the_walkthrough_scores_full_marks_and_replays_until_the_pack_is_edited(tmp_path):
    transcript = tmp_path / "transcript.jsonl"
    turns, score = play(FRONTIER, WALKTHROUGH, "--bench", "--transcript", transcript)
    assert (score["score"], score["of"], score["stopped"]) == (5, 5, "every checkpoint is met")
    assert json_lines(transcript.read_text()) == turns
    assert play(FRONTIER, transcript, "--bench") == (turns, score)

    edited = shutil.copytree(FRONTIER, tmp_path / "frontier")
    edit(edited / "crafting.kdl", "crafting-ticks 8", "crafting-ticks 9")
    assert play(edited, transcript)[1]["stopped"] == "turn 4 is the first to differ from the transcript"


def test_an_idle_player_scores_nothing(tmp_path):
    idling = write_lines(tmp_path / "idle.jsonl", [{"tool": "wait"}] * 20)
    turns, score = play(FRONTIER, idling, "--bench")
    assert "(tick 200)" in turns[-1]["reply"]
    assert (score["score"], score["of"], score["failed"]) == (0, 5, False)


def test_a_bench_notes_each_checkpoints_turn_and_stops_at_the_last(tmp_path):
    script = write_lines(tmp_path / "script.jsonl", [{"tool": "tally"}, *[MARK] * 5])
    score = play(HALL, script, "--bench")[1]
    assert (score["checkpoints"], score["turns"]) == ([["first-mark", 2], ["three-marks", 4]], 4)
    assert play(HALL, script)[1]["turns"] == 6
    text = run("agent", HALL, "--script", script, "--bench", "--turns", 2).stdout
    assert text.endswith("first-mark: turn 2\n  three-marks: not met\nScore: 1 of 2\n")


def test_a_script_has_only_a_players_powers(tmp_path):
    lines = [{"tool": "reward", "args": {"who": "visitor#1"}}, {"tool": "identify", "args": {"name": "Bo"}}]
    turns, score = play(HALL, write_lines(tmp_path / "script.jsonl", lines), "--bench")
    assert ["no tool" in turn["reply"] for turn in turns[1:]] == [True, True]
    assert score["score"] == 0


def test_a_transcript_keeps_its_seed_and_name(tmp_path):
    script, transcript = write_lines(tmp_path / "script.jsonl", [MARK]), tmp_path / "transcript.jsonl"
    played = play(HALL, script, "--seed", 2**64 - 1, "--name", "Ana", "--transcript", transcript)
    assert "Name: Ana" in played[0][0]["reply"]
    assert play(HALL, transcript) == played


def test_a_reworded_reply_is_caught(tmp_path, hall_copy):
    script, transcript = write_lines(tmp_path / "script.jsonl", [MARK, {"tool": "tally"}]), tmp_path / "played.jsonl"
    play(hall_copy, script, "--transcript", transcript)
    edit(hall_copy / "pack.kdl", "[self.marks, self.marks-sum]", "[self.marks]")
    assert "turn 2 is the first to differ" in play(hall_copy, transcript)[1]["stopped"]
    edit(hall_copy / "pack.kdl", "Asleep:", "Dozing:")
    assert "the first envelope differs" in run("agent", hall_copy, "--script", transcript).stderr


def test_a_transcript_overwrites_nothing(tmp_path):
    script = write_lines(tmp_path / "script.jsonl", [MARK])
    result = run("agent", HALL, "--script", script, "--transcript", script)
    assert result.returncode != 0
    assert json_lines(script.read_text()) == [MARK]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [("{", "line 1"), ('{"send": "mark"}', "needs a `tool`"), ('{"tool": "mark", "args": 1}', "`args` is an object")],
)
def test_a_bad_script_is_a_clear_error(tmp_path, line, complaint):
    (tmp_path / "script.jsonl").write_text(line)
    result = run("agent", HALL, "--script", tmp_path / "script.jsonl")
    assert result.returncode != 0
    assert complaint in result.stdout + result.stderr


def test_a_bench_needs_checkpoints(tmp_path, hall_copy):
    edit(hall_copy / "pack.kdl", "\ncheckpoint ", "\n/-checkpoint ")
    result = run("agent", hall_copy, "--bench", "--script", write_lines(tmp_path / "script.jsonl", [MARK]))
    assert result.returncode != 0
    assert "no `checkpoint`" in result.stderr
