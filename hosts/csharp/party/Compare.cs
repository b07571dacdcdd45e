using System;
using System.Diagnostics;
using System.Linq;
using static System.FormattableString;

/// <summary>Measures the same work on libtagalong and on an export.</summary>
internal static class Compare
{
    private const int Samples = 9, Frames = 10000;
    private const double SampleSeconds = 0.3;

    private static void Main(string[] words)
    {
        var library = new OnLibrary(Tagalong.Pack.FromFile(words[0]).CreateWorld());
        var export = new OnExport(new Tagalong.ExportedExport.Pack().CreateWorld());
        foreach (var work in new Action[] { library.Frame, library.SendMany, export.Frame, export.SendMany }) work();
        if (library.Total != export.Total || library.Digest != export.Digest) throw new InvalidOperationException("the two disagree");

        Report(Invariant($"a party event, in batches of {OnLibrary.Sends}"), library.SendMany, export.SendMany, OnLibrary.Sends);
        Report("a frame", library.Frame, export.Frame, 1);
        Console.WriteLine(Invariant($"garbage in {Frames} frames: {Garbage(library.Frame)} bytes on libtagalong, {Garbage(export.Frame)} on the export"));
    }

    /// <summary>The two take turns, so that a busy machine slows both alike.</summary>
    private static void Report(string title, Action library, Action export, int each)
    {
        var samples = Enumerable.Range(0, Samples).Select(_ => new[] { Nanoseconds(library) / each, Nanoseconds(export) / each }).ToArray();
        double Median(int side) => samples.Select(pair => pair[side]).OrderBy(cost => cost).ElementAt(Samples / 2);
        Console.WriteLine(Invariant($"{title}: {Median(0):F0} ns on libtagalong, {Median(1):F0} on the export, {Median(1) / Median(0):F2} times"));
    }

    private static double Nanoseconds(Action work)
    {
        double start = Seconds(), spent = 0;
        long done = 0;
        for (long repeats = 1; spent < SampleSeconds; repeats += 1 + repeats / 4)
        {
            for (var turn = 0; turn < repeats; turn++) work();
            done += repeats;
            spent = Seconds() - start;
        }
        return spent / done * 1e9;
    }

    private static double Seconds() => Process.GetCurrentProcess().TotalProcessorTime.TotalSeconds;

    private static long Garbage(Action frame)
    {
        var before = GC.GetAllocatedBytesForCurrentThread();
        for (var turn = 0; turn < Frames; turn++) frame();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
}
