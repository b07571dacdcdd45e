using System;
using System.Collections.Generic;
using System.Linq;
using Tagalong;
using Tagalong.Packs.Awkward;

/// <summary>A whole frame in one batch, which must allocate nothing once warm.</summary>
internal static class Frame
{
    private const int WarmFrames = 20, Frames = 200;

    private static void Main()
    {
        var pack = Pack.FromFile("awkward.wasm");
        AFrameAllocatesNothing(new Game(pack.CreateWorld()));
        ABatchEqualsItsCallsMadeSingly(new Game(pack.CreateWorld()), new Game(pack.CreateWorld()));
        AMistakeCostsOnlyItsCall(new Game(pack.CreateWorld()));
        LentObjectsHoldNothingOfAnEarlierFrame(new Game(pack.CreateWorld()));
    }

    private static void AFrameAllocatesNothing(Game game)
    {
        var batch = new Batch();
        var replies = new Replies();
        var parcel = new Parcel(true, 1, 0.5, "Zoë’s 🐺", Actors.Bo, Role.Healer, new Spot(0, 0), new[] { new Spot(1, 2), new Spot(3, 4) });
        long before = 0;
        for (var frame = 0; frame < Frames; frame++)
        {
            if (frame == WarmFrames) before = GC.GetAllocatedBytesForCurrentThread();
            parcel.At.X = frame;
            batch.Clear();
            batch.Set(State.Hp(Actors.Bo), frame % 50).Set(State.Motto(), "onward").Tag(Actors.Bo, Tag.Party);
            batch.Send(Events.Deliver(parcel)).Send(Events.Heal(Actors.Ann, Actors.Bo, 3)).Preview(Events.Deliver(parcel)).Advance(1);
            var hp = batch.Get(State.Hp(Actors.Bo));
            var members = batch.Query(Queries.Members());
            var greeting = batch.Query(Queries.Greeting("you"));
            var same = batch.Query(Queries.Same(frame));
            game.RunFrame(batch.Untag(Actors.Bo, Tag.Party), replies);

            double sum = 0;
            foreach (var outcome in replies.Outcomes)
            {
                if (!(outcome is Outcomes.Delivered delivered)) continue;
                Require(delivered.What.Label == parcel.Label && delivered.What.At.X == frame, "an outcome's fields");
                foreach (var spot in delivered.What.Path) sum += spot.Y;
            }
            foreach (var member in replies.Answer(members)) sum += 100;
            Require(sum == 212 && replies.Errors.Count == 0, "two outcomes and two members");
            Require(replies.Answer(hp) == frame % 50 + 3 && replies.Answer(greeting) == "Hello, you" && replies.Answer(same) == frame, "the answers");
        }
        var bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        Require(bytes == 0, $"no garbage, not {bytes} bytes");
        game.Advance(1);
        Require(GC.GetAllocatedBytesForCurrentThread() > before, "a runtime that counts its bytes");
    }

    private static void ABatchEqualsItsCallsMadeSingly(Game batched, Game single)
    {
        var batch = new Batch().Spawn("cy", like: Actors.Ann).Set(State.Trust(Actors.Bo, Actors.Ann), 9);
        var trust = batch.Get(State.Trust(Actors.Bo, Actors.Ann));
        var replies = new Replies();
        batched.RunFrame(batch.Send(Events.Summon()).Advance(20), replies);
        Require(replies.Answer(trust) == 9 && trust.Call == 2 && batch.Count == 5, "a read between writes");
        Require(Enumerable.Range(0, replies.Outcomes.Count).Select(replies.CallOf).SequenceEqual(new[] { 3, 4, 4 }), "each outcome's call");
        Require(replies.Outcomes.SelectMany(outer => replies.Outcomes).Count() == 9, "one loop inside another");
        batched.RunFrame(new Batch().Despawn(batched.FindActor("cy")), replies);

        single.Spawn("cy", like: Actors.Ann);
        single.Set(State.Trust(Actors.Bo, Actors.Ann), 9);
        single.Send(Events.Summon());
        single.Advance(20);
        single.Despawn(single.FindActor("cy"));
        Require(batched.World.Digest() == single.World.Digest(), "the same state");
    }

    private static void AMistakeCostsOnlyItsCall(Game game)
    {
        var batch = new Batch();
        var nobody = batch.Get(State.Hp(new Actor(99)));
        Require(CodeOf(() => batch.Set(State.Motto(), null)) == "bad-argument", "null to be refused at once");
        var ann = batch.Get(State.Hp(Actors.Ann));
        var replies = new Replies();
        game.RunFrame(batch, replies);
        Require(CodeOf(() => replies.Answer(nobody)) == "unknown-actor" && replies.Errors.Keys.Single() == 0, "the first call to fail");
        Require(replies.Answer(ann) == 10, "the last call to work");
        Require(CodeOf(() => replies.Answer(new Batch().Query(Queries.Members()))) == "bad-argument", "another batch's question to be refused");
        var results = game.Run(batch);
        Require(results.Count == 2 && results[0].Error != null && results[1].Error == null && results[1].Outcomes.Count == 0, "a read to give no outcomes");
    }

    private static void LentObjectsHoldNothingOfAnEarlierFrame(Game game)
    {
        var replies = new Replies();
        var batch = new Batch();
        foreach (var words in new IReadOnlyList<string>[] { new[] { "a", "b", null }, new[] { "b" }, null, new string[0] })
        {
            batch.Clear();
            var asked = batch.Query(Queries.Words(words));
            var other = batch.Query(Queries.Words(new[] { "other" }));
            game.RunFrame(batch, replies);
            var answer = replies.Answer(asked);
            Require(replies.Answer(other).Single() == "other" && ReferenceEquals(answer, replies.Answer(asked)), "one list for each answer");
            Require(words == null ? answer == null : answer.SequenceEqual(words), "this frame's words");
        }
    }

    private static string CodeOf(Action call)
    {
        try
        {
            call();
            return null;
        }
        catch (TagalongException error)
        {
            return error.Code;
        }
    }

    private static void Require(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException("expected " + what);
    }
}
