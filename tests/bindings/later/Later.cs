using System;
using System.Linq;
using Tagalong;
using Tagalong.Packs.Linked;

internal static class Later
{
    private static Game Open(string path) => new Game(Pack.FromFile(path).CreateWorld(7));

    private static void Greet(Game game, Actor who)
    {
        foreach (var outcome in game.Send(Events.Greet(who)))
        {
            if (outcome is Outcomes.Greeted greeted)
            {
                var age = Enum.IsDefined(typeof(Role), greeted.Role) ? "known" : "new";
                var warmth = game.Query(Queries.WarmthOf(greeted.Role, Role.Tank));
                Console.WriteLine($"greeted {game.ActorName(greeted.Who)}, a {age} {greeted.Role.Name()}, who gives a tank {warmth}");
            }
            else if (outcome is Outcomes.Remark remark) Console.WriteLine("remark " + remark.Line.Name());
            else Console.WriteLine("unknown " + ((Outcomes.Unknown)outcome).Name);
        }
    }

    private static TagalongException Failure(Action call)
    {
        try
        {
            call();
        }
        catch (TagalongException error)
        {
            return error;
        }
        throw new InvalidOperationException("expected a TagalongException");
    }

    private static void Main()
    {
        var refusal = Failure(() => Open("lacking.wasm"));
        Console.WriteLine($"lacking: {refusal.Code}: {refusal.Message}");

        var game = Open("modded.wasm");
        var nyx = game.FindActor("nyx::nyx");
        Greet(game, Actors.Mira);
        game.Set(State.Memories(nyx), new[] { new Memory(4) });
        Greet(game, nyx);
        Console.WriteLine("memories: " + string.Join(" ", game.Get(State.Memories(nyx)).Select(memory => memory.Age)));
        var shade = game.Get(State.Role(nyx));

        game = Open("linked.wasm");
        game.World.Reload(Pack.FromFile("grown.wasm"));
        var odo = game.FindActor("odo");
        Greet(game, odo);
        Console.WriteLine("a member that has gone: " + Failure(() => game.Set(State.Role(odo), shade)).Code);
    }
}
