using System;
using System.Linq;
using System.Text;
using System.Threading;
using Tagalong.ProbeExport;
using static Expect;

/// <summary>What no script can ask of an export. The program also holds packs/first, as a second package.</summary>
internal static class HostTests
{
    private static void Main()
    {
        MistakesThrowAndChangeNothing();
        ASeedInAScriptKeepsAllItsBits();
        AWorldThatOutgrowsItsMemoryIsLostAlone();
        ReloadKeepsTheStateOrTheOldWorld();
        AnotherFloatingPointModeIsRefused();
        ThreadsWithSmallStacksTakeTurnsBesideTheCollector();
        InstructionTests.Run();
        ComponentTests.Run();
    }

    private static void MistakesThrowAndChangeNothing()
    {
        var pack = new Pack();
        var world = pack.CreateWorld();
        var before = world.Digest();
        var loop = new Fields();
        loop["again"] = loop;
        foreach (var amount in new Value[] { "1", 1.5, long.MaxValue, double.NaN, "\ud83d", loop })
        {
            Fails("bad-argument", () => world.Send("tally", new Fields { ["amount"] = amount }));
        }
        Fails("bad-argument", () => world.Send(null));
        Fails("bad-argument", () => world.Advance(-1));
        Fails("bad-script-line", () => world.Play("{\"send\": "));
        Fails("malformed-buffer", () => world.Run(new double[] { 999 }));
        Fails("wrong-pack", () => world.RunAs(Encoding.ASCII.GetBytes("0000000000000000 {}"), new double[0]));
        Fails("wrong-pack", () => world.Load(new Tagalong.FirstExport.Pack().CreateWorld().Save()));
        pack.Dispose();
        Equal(before, world.Digest());
        Throws<ObjectDisposedException>(() => pack.CreateWorld());
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Send("roll"));
    }

    private static void ASeedInAScriptKeepsAllItsBits()
    {
        var world = new Pack().CreateWorld();
        world.Play("{ \"start\" : 18446744073709551613 }");
        Equal(new Pack().CreateWorld(ulong.MaxValue - 2).Digest(), world.Digest());
        Fails("bad-script-line", () => world.Play("{\"start\": -1}"));
    }

    private static void AWorldThatOutgrowsItsMemoryIsLostAlone()
    {
        Fails("bad-component", () => new Pack(new PackOptions { MemoryBytes = 1 }).CreateWorld());
        var pack = new Pack(new PackOptions { MemoryBytes = 8 << 20 });
        World lost = pack.CreateWorld(), other = pack.CreateWorld();
        Fails("corrupt-save", () => new Pack().CreateWorld().Load(new byte[16 << 20]));
        Fails("bad-component", () => lost.Load(new byte[16 << 20]));
        Fails("bad-component", () => lost.Send("roll"));
        Equal("rolled", other.Send("roll").Single().Name);
    }

    private static void ReloadKeepsTheStateOrTheOldWorld()
    {
        var world = new Pack().CreateWorld();
        var next = new Pack();
        world.Set("total", 5);
        world.Reload(next);
        Fails("bad-component", () => world.Reload(new Pack(new PackOptions { MemoryBytes = 1 })));
        Equal((next, 5), (world.Pack, (int)world.Get("total")));
    }

    private static void AnotherFloatingPointModeIsRefused()
    {
        World strict = new Pack().CreateWorld(), lenient = new Pack(new PackOptions { AllowAnyFloatMode = true }).CreateWorld();
        foreach (var mode in new[] { "flush", "upward", "downward", "toward-zero-and-flush" })
        {
            FloatMode.Enter(mode);
            Fails("float-mode", () => strict.Send("roll"));
            Fails("float-mode", () => strict.Run(new double[0]));
            lenient.Send("roll");
            FloatMode.Leave(mode);
            strict.Send("roll");
        }
        Equal(strict.Digest(), lenient.Digest());
    }

    private static void ThreadsWithSmallStacksTakeTurnsBesideTheCollector()
    {
        var world = new Pack().CreateWorld();
        ThreadStart tally = () =>
        {
            for (var turn = 0; turn < 500; turn++) world.Send("tally", new Fields { ["amount"] = 1 });
        };
        var threads = Enumerable.Range(0, 4).Select(_ => new Thread(tally, 256 << 10)).ToList();
        threads.ForEach(thread => thread.Start());
        for (var turn = 0; turn < 20; turn++)
        {
            world.Reload(world.Pack);
            GC.Collect();
        }
        threads.ForEach(thread => thread.Join());
        Equal(2000, (int)world.Get("total"));
    }

    private static void Fails(string code, Action call) => Equal(code, Throws<TagalongException>(call).Code);
}
