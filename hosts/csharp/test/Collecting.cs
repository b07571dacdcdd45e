using System;
using System.Threading;
using Tagalong;

/// <summary>
/// Collects garbage while another thread is inside the pack. Boehm's collector, which Unity uses, stops that thread with
/// a signal and reads its stack, so it crashes if it finds the thread on a stack that it does not know.
/// </summary>
internal static class Collecting
{
    internal static void Run(string probePath)
    {
        const int DefaultStack = 0, SmallStack = 256 << 10;
        using (var pack = Pack.FromFile(probePath))
        using (var world = pack.CreateWorld())
        {
            foreach (var stackBytes in new[] { DefaultStack, SmallStack })
            {
                var player = new Thread(() => Spin(world), stackBytes);
                player.Start();
                while (player.IsAlive) GC.Collect();
            }
        }
        Console.WriteLine("The collector ran beside the pack.");
    }

    private static void Spin(World world)
    {
        for (var turn = 0; turn < 50; turn++) world.Send("spin", new Fields { ["turns"] = 100000 });
    }
}
