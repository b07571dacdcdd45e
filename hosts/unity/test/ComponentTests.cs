using System;
using System.Reflection;
using Tagalong.FirstExport;
using Tagalong.Packs.First;
using UnityEngine;
using static Expect;

/// <summary>The component of packs/first, on a mock of Unity.</summary>
internal static class ComponentTests
{
    internal static void Run()
    {
        TheManualsExampleRuns();
        OutcomesRaiseTypedEventsAndCues();
        FractionsOfATickAddUp();
        AFailureCostsNoOtherOutcome();
        AFrameAllocatesNothing();
    }

    private static void TheManualsExampleRuns()
    {
        var party = new Party { Rules = new FirstRules() };
        Message(party, "Start")();
        party.Betray();
        party.Betray();
        Message(party.Rules, "LateUpdate")();
        Equal("Kael shoulders a pack and walks away.", string.Join("|", Debug.Said));
    }

    private static void OutcomesRaiseTypedEventsAndCues()
    {
        var rules = new FirstRules { Seed = -1, Cues = new[] { new FirstRules.Cue { Outcome = "left" } } };
        var heard = "";
        var frame = Message(rules, "LateUpdate");
        rules.Cues[0].Raised.AddListener(() => heard += "cue ");
        var listener = rules.On<Outcomes.Approval>(approval =>
        {
            heard += approval.Delta + " ";
            rules.Batch.Send(Events.Betrayal());
        });
        Equal(new Pack().CreateWorld(ulong.MaxValue).Digest(), rules.Game.World.Digest());
        var morale = rules.Batch.Send(Events.Recruit(Actors.Kael)).Send(Events.Betrayal()).Get(State.Morale(Actors.Kael));
        Action<Replies> replied = replies => heard += $"morale {replies.Answer(morale)} ";
        rules.Replied += replied;
        frame();
        Equal("-8 morale 16 ", heard);
        rules.Replied -= replied;
        rules.Happened -= listener;
        frame();
        Equal("-8 morale 16 cue ", heard);
        Message(rules, "OnDestroy")();
        Throws<ObjectDisposedException>(() => rules.Game.Advance(1));
    }

    private static void FractionsOfATickAddUp()
    {
        var rules = new FirstRules { TicksPerSecond = 3 };
        Time.deltaTime = 0.125f;
        for (var turn = 0; turn < 17; turn++) Message(rules, "LateUpdate")();
        var byHand = new Pack().CreateWorld();
        byHand.Advance(6);
        Equal(byHand.Digest(), rules.Game.World.Digest());
    }

    private static void AFailureCostsNoOtherOutcome()
    {
        var rules = new FirstRules { Cues = new[] { new FirstRules.Cue { Outcome = "lefft" } } };
        rules.On<Outcomes.Approval>(approval => throw new InvalidOperationException($"heard {approval.Delta}"));
        rules.Batch.Send(Events.Recruit(new Actor(99))).Send(Events.Recruit(Actors.Mira)).Send(Events.CombatWon()).Send(Events.Betrayal());
        Message(rules, "LateUpdate")();
        var logged = Debug.Logged.ConvertAll(error => (error as TagalongException)?.Code ?? error.Message);
        Equal("unknown-outcome, unknown-actor, heard 3, heard -5", string.Join(", ", logged));
    }

    private static void AFrameAllocatesNothing()
    {
        const int Warm = 10, Frames = 110;
        var rules = new FirstRules { TicksPerSecond = 60, Cues = new[] { new FirstRules.Cue { Outcome = "approval" } } };
        var frame = Message(rules, "LateUpdate");
        long heard = 0, before = 0;
        rules.On<Outcomes.Approval>(_ => heard++);
        rules.Batch.Send(Events.Recruit(Actors.Mira));
        for (var turn = 0; turn < Frames; turn++)
        {
            if (turn == Warm) before = GC.GetAllocatedBytesForCurrentThread();
            rules.Batch.Set(State.Morale(Actors.Mira), 50).Send(Events.CombatWon());
            frame();
        }
        Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        Equal(Frames, heard);
    }

    /// <summary>Unity finds these private methods by name.</summary>
    private static Action Message(MonoBehaviour target, string name) =>
        (Action)target.GetType().GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic).CreateDelegate(typeof(Action), target);
}
