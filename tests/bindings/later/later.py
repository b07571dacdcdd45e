from linked import Actor, Actors, Events, Game, Greeted, Memory, Queries, Remark, Role, State, Unknown
from tagalong import Pack, TagalongError


def greet(game: Game, actor: Actor) -> None:
    for outcome in game.send(Events.greet(actor)):
        match outcome:
            case Greeted(who, role):
                age = "known" if role in list(Role) else "new"
                warmth = game.query(Queries.warmth_of(role, Role.TANK))
                print(f"greeted {game.actor_name(who)}, a {age} {role}, who gives a tank {warmth}")
            case Remark(line=line):
                print("remark", line.value)
            case Unknown(name):
                print("unknown", name)
            case _:
                print("another")


try:
    Game(Pack.from_file("lacking.wasm").world(7))
except TagalongError as error:
    print(f"lacking: {error.code}: {error.message}")

game = Game(Pack.from_file("modded.wasm").world(7))
nyx = game.actor("nyx::nyx")
greet(game, Actors.MIRA)
game.set(State.memories(nyx), [Memory(4)])
greet(game, nyx)
print("memories:", *(memory.age for memory in game.get(State.memories(nyx))))
shade = game.get(State.role(nyx))

game = Game(Pack.from_file("linked.wasm").world(7))
game.world.reload(Pack.from_file("grown.wasm"))
odo = game.actor("odo")
greet(game, odo)
try:
    game.set(State.role(odo), shade)
except TagalongError as error:
    print("a member that has gone:", error.code)
