from tagalong import Pack

pack = Pack.from_file("first.wasm")
world = pack.world(seed=7)
world.send("recruit", who="mira")
for name, args in world.send("combat-won"):
    print(name, args["who"], args["delta"])  # approval mira 3
later = pack.world()
later.load(world.save())
print(later.query("status"))  # Mira (75)
