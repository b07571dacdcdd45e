from collections.abc import Callable
from dataclasses import replace
from math import nan

from awkward import (
    PACK_NAME,
    Actor,
    Actors,
    Batch,
    Chimed,
    Delivered,
    Events,
    Game,
    Outcome,
    Parcel,
    Queries,
    Refused,
    Role,
    Spot,
    State,
    Summoned,
    Tag,
)
from tagalong import Pack, TagalongError

pack, changed = Pack.from_file("awkward.wasm"), Pack.from_file("changed.wasm")
game = Game(pack.world(7))


def describe(outcome: Outcome) -> str:
    match outcome:
        case Delivered(what):
            owner = "nobody" if what.owner is None else game.actor_name(what.owner)
            spots = "".join(f" {spot.x},{spot.y}" for spot in [what.at, *what.path] if spot)
            flag = str(what.flag).lower()
            return f"delivered {flag} {what.amount} {what.weight} <{what.label}> {owner} {what.kind}{spots}"
        case Summoned(who):
            return f"summoned {game.actor_name(who)}"
        case Refused(reason=reason):
            return f"refused {reason}"
        case Chimed():
            return "chimed"
        case _:
            return "another"


def or_code(call: Callable[[], object]) -> object:
    try:
        return call()
    except TagalongError as error:
        return error.code


def show(title: str, call: Callable[[], list[Outcome]]) -> None:
    print(f"{title}: [{or_code(lambda: '; '.join(map(describe, call())))}]")


def show_same(x: float | None) -> None:
    print("same:", or_code(lambda: game.query(Queries.same(x))) or "none")


def play_frames(game: Game) -> None:
    ann, bo = Actors.ANN, Actors.BO
    batch = Batch().set(State.hp(bo), 20).tag(bo, Tag.PARTY).untag(ann, Tag.PARTY)
    absent = batch.get(State.hp(Actor(999)))
    batch.send(Events.heal(ann, bo, amount=5)).advance(10).spawn("cy", like=ann)
    hp, members, none = batch.get(State.hp(bo)), batch.query(Queries.members()), batch.query(Queries.same())
    replies = game.run_frame(batch.advance(10))
    assert replies.outcomes == [Chimed(), Chimed()]
    assert (replies.answer(hp), replies.answer(members), replies.answer(none)) == (25, [bo], None)
    assert (list(replies.errors), or_code(lambda: replies.answer(absent))) == ([3], "unknown-actor")

    batch.clear()
    batch.query(Queries.greeting("Bo"))
    assert game.run(batch.despawn(game.actor("cy")).advance(10)) == [[], [], [Chimed()]]
    assert or_code(lambda: game.run_frame(batch).answer(hp)) == "bad-argument"


print("pack:", PACK_NAME)
print("changed pack:", or_code(lambda: Game(changed.world(7))))

full = Parcel(
    flag=True,
    amount=1 - 2**53,
    weight=0.5,
    label="\ufeffZoë\u2019s 🐺",
    owner=Actors.BO,
    kind=Role.HEALER,
    at=Spot(1.5, -2.5),
    path=[Spot(3.5, 4.5), Spot(5.5, 6.5)],
)
show("full", lambda: game.send(Events.deliver(full)))
show("bare", lambda: game.send(Events.deliver(replace(full, flag=False, label="", owner=None, at=None, path=[]))))
show("preview", lambda: game.preview(Events.summon()))
show("summon", lambda: game.send(Events.summon()))
show("advance", lambda: game.advance(25))

show("set", lambda: game.set(State.trust(Actors.BO, Actors.ANN), 9))
show("spawn", lambda: game.spawn("cy", like=Actors.BO))
cy = game.actor("cy")
print("trust:", game.get(State.trust(cy, Actors.ANN)))
show("tag", lambda: game.tag(cy, Tag.PARTY))
show("untag", lambda: game.untag(Actors.ANN, Tag.PARTY))
for member in game.query(Queries.members()):
    print("member:", game.actor_name(member))
show("despawn", lambda: game.despawn(cy))
show("gone", lambda: game.send(Events.heal(Actors.ANN, cy)))

batch = Batch().send(Events.heal(Actors.ANN, Actors.BO, amount=90)).send(Events.heal(Actors.ANN, cy))
batch.send(Events.heal(Actors.ANN, Actors.BO)).preview(Events.heal(Actors.ANN, Actors.ANN)).advance(5)
for result in game.run(batch):
    print(f"batch: [{result.code if isinstance(result, TagalongError) else '; '.join(map(describe, result))}]")
print("hp:", game.get(State.hp(Actors.ANN)), game.get(State.hp(Actors.BO)))

print("greeting:", game.query(Queries.greeting("twelve bytes")))
words = game.query(Queries.words(["a", "", None, "seven b"])) or []
print("words:", "|".join("-" if word is None else word for word in words))
for x in (2.5, None, nan):
    show_same(x)
print("clash:", game.query(Queries.digits(max_hp=1, max_hp_=2, type=3)))
print(f"digest: {game.world.digest():016x}")

play_frames(Game(pack.world(7)))

game.world.reload(changed)
show("reloaded", lambda: game.send(Events.summon()))
