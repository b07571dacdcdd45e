using System;
using System.Linq;
using Tagalong;
using Tagalong.Packs.Party;

/// <summary>What is measured on benches/work/party. <c>bench</c> makes a second copy of this class, over the export.</summary>
internal sealed class OnLibrary
{
    internal const int Sends = 20000;
    private static readonly Actor[] Companions = { Actors.Mira, Actors.Osk, Actors.Kael };
    private readonly Game game;
    private readonly Batch batch = new Batch();
    private readonly Replies replies = new Replies();
    private readonly Asked<long>[] morale = new Asked<long>[Companions.Length];
    private readonly double[] calls;
    private readonly byte[] description;
    private double[] reply;

    internal OnLibrary(World world)
    {
        game = new Game(world);
        description = System.Text.Encoding.ASCII.GetBytes(Game.PackHash);
        var events = world.Pack.Manifest.All["events"].Items.Count;
        var dice = new Random(1);
        calls = Enumerable.Range(0, Sends).Select(_ => (double)dice.Next(events)).ToArray();
    }

    /// <summary>A sum of what was read, which both copies must agree on.</summary>
    internal long Total { get; private set; }

    internal ulong Digest => game.World.Digest();

    /// <summary>Sends events drawn from all of the pack's, and leaves their outcomes as numbers.</summary>
    internal void SendMany() => Total += game.World.RunAs(description, calls, calls.Length, ref reply);

    /// <summary>Writes a stat of each companion, sends two events, advances, and reads the outcomes, the stats and a query.</summary>
    internal void Frame()
    {
        batch.Clear();
        foreach (var companion in Companions) batch.Set(State.Morale(companion), 50);
        batch.Send(Events.CombatWon()).Send(Events.DistrictGrim()).Advance(1);
        for (var index = 0; index < morale.Length; index++) morale[index] = batch.Get(State.Morale(Companions[index]));
        var unlocks = batch.Query(Queries.Unlocks());
        game.RunFrame(batch, replies);
        foreach (var outcome in replies.Outcomes)
        {
            if (outcome is Outcomes.Approval approval) Total += approval.Delta;
        }
        foreach (var asked in morale) Total += replies.Answer(asked);
        Total += replies.Answer(unlocks).Count;
    }
}
