using Tagalong;

using var pack = Pack.FromFile("first.wasm");
using var world = pack.CreateWorld(seed: 7);
world.Send("recruit", new Fields { ["who"] = "mira" });
foreach (var outcome in world.Send("combat-won"))
    Console.WriteLine($"{outcome.Name} {outcome["who"]} {(int)outcome["delta"]}"); // approval mira 3
using var later = pack.CreateWorld();
later.Load(world.Save());
Console.WriteLine(later.Query("status")); // Mira (75)
