using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using Tagalong;
using Tagalong.Packs.Awkward;

internal static class Example
{
    private static Game game;

    private static string Describe(GameOutcome outcome)
    {
        if (outcome is Outcomes.Delivered delivered)
        {
            var what = delivered.What;
            var owner = what.Owner.HasValue ? game.ActorName(what.Owner.Value) : "nobody";
            var spots = string.Concat(new[] { what.At }.Concat(what.Path).Where(spot => spot != null).Select(spot => $" {spot.X},{spot.Y}"));
            var flag = what.Flag ? "true" : "false";
            return $"delivered {flag} {what.Amount} {what.Weight} <{what.Label}> {owner} {what.Kind.Name()}{spots}";
        }
        if (outcome is Outcomes.Summoned summoned) return "summoned " + game.ActorName(summoned.Who);
        if (outcome is Outcomes.Refused refused) return "refused " + refused.Reason.Name();
        return outcome is Outcomes.Chimed ? "chimed" : "another";
    }

    private static object OrCode(Func<object> call)
    {
        try
        {
            return call();
        }
        catch (TagalongException error)
        {
            return error.Code;
        }
    }

    private static string List(IEnumerable<GameOutcome> outcomes) => string.Join("; ", outcomes.Select(Describe));

    private static void Show(string title, Func<IReadOnlyList<GameOutcome>> call) => Console.WriteLine($"{title}: [{OrCode(() => List(call()))}]");

    private static void Main()
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        Console.OutputEncoding = new UTF8Encoding(false);
        Pack pack = Pack.FromFile("awkward.wasm"), changed = Pack.FromFile("changed.wasm");
        Console.WriteLine("pack: " + Game.PackName);
        Console.WriteLine("changed pack: " + OrCode(() => new Game(changed.CreateWorld(7))));
        game = new Game(pack.CreateWorld(7));

        var path = new[] { new Spot(3.5, 4.5), new Spot(5.5, 6.5) };
        var full = new Parcel(true, -9007199254740991, 0.5, "\ufeffZoë’s 🐺", Actors.Bo, Role.Healer, new Spot(1.5, -2.5), path);
        var bare = new Parcel(false, full.Amount, 0.5, label: "", owner: null, kind: Role.Healer, at: null, path: Array.Empty<Spot>());
        Show("full", () => game.Send(Events.Deliver(full)));
        Show("bare", () => game.Send(Events.Deliver(bare)));
        Show("preview", () => game.Preview(Events.Summon()));
        Show("summon", () => game.Send(Events.Summon()));
        Show("advance", () => game.Advance(25));

        Show("set", () => game.Set(State.Trust(Actors.Bo, Actors.Ann), 9));
        Show("spawn", () => game.Spawn("cy", like: Actors.Bo));
        var cy = game.FindActor("cy");
        Console.WriteLine("trust: " + game.Get(State.Trust(cy, Actors.Ann)));
        Show("tag", () => game.Tag(cy, Tag.Party));
        Show("untag", () => game.Untag(Actors.Ann, Tag.Party));
        foreach (var member in game.Query(Queries.Members())) Console.WriteLine("member: " + game.ActorName(member));
        Show("despawn", () => game.Despawn(cy));
        Show("gone", () => game.Send(Events.Heal(Actors.Ann, cy)));

        var batch = new Batch().Send(Events.Heal(Actors.Ann, Actors.Bo, amount: 90)).Send(Events.Heal(Actors.Ann, cy));
        batch.Send(Events.Heal(Actors.Ann, Actors.Bo)).Preview(Events.Heal(Actors.Ann, Actors.Ann)).Advance(5);
        foreach (var result in game.Run(batch)) Console.WriteLine($"batch: [{result.Error?.Code}{List(result.Outcomes)}]");
        Console.WriteLine($"hp: {game.Get(State.Hp(Actors.Ann))} {game.Get(State.Hp(Actors.Bo))}");

        Console.WriteLine("greeting: " + game.Query(Queries.Greeting("twelve bytes")));
        var words = game.Query(Queries.Words(new[] { "a", "", null, "seven b" }));
        Console.WriteLine("words: " + string.Join("|", words.Select(word => word ?? "-")));
        foreach (var x in new double?[] { 2.5, null, double.NaN }) Console.WriteLine("same: " + (OrCode(() => game.Query(Queries.Same(x))) ?? "none"));
        Console.WriteLine("clash: " + game.Query(Queries.Digits(maxHp: 1, maxHp_: 2, type: 3)));
        Console.WriteLine($"digest: {game.World.Digest():x16}");

        game.World.Reload(changed);
        Show("reloaded", () => game.Send(Events.Summon()));
    }
}
