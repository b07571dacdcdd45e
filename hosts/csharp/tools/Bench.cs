using System;
using System.Diagnostics;
using System.Linq;
using Tagalong;

/// <summary>The cost of a call on packs/first.</summary>
internal static class Bench
{
    private const int Batch = 1000;
    private const int Samples = 9;

    internal static void Run(string packPath)
    {
        using (var pack = Pack.FromFile(packPath))
        using (var world = pack.CreateWorld())
        {
            world.Send("recruit", new Fields { ["who"] = "mira" });
            var one = new double[] { pack.Manifest.EventId("combat-won") };
            var batch = Enumerable.Repeat(one[0], Batch).ToArray();
            var named = Microseconds(() => world.Send("combat-won"));
            var alone = Microseconds(() => world.Run(one));
            var batched = Microseconds(() => world.Run(batch)) / Batch;
            Console.WriteLine(FormattableString.Invariant($"csharp {named:G3} {alone:G3} {batched:G3}"));
        }
    }

    /// <summary>Processor time, so that other programs disturb it less. It moves in steps of up to 10 ms.</summary>
    private static double Seconds(Action call, int repeats)
    {
        var before = Process.GetCurrentProcess().TotalProcessorTime;
        for (var turn = 0; turn < repeats; turn++) call();
        return (Process.GetCurrentProcess().TotalProcessorTime - before).TotalSeconds;
    }

    private static double Microseconds(Action call)
    {
        var repeats = 16;
        while (Seconds(call, repeats) < 0.2) repeats *= 2;
        return Enumerable.Range(0, Samples).Select(_ => Seconds(call, repeats)).OrderBy(seconds => seconds).ElementAt(Samples / 2) / repeats * 1e6;
    }
}
