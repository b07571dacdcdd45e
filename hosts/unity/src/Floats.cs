using System;

namespace Tagalong
{
    /// <summary>The thread's floating-point mode. C# cannot change it, but arithmetic shows what it is.</summary>
    internal static class Floats
    {
        private const long BitsOfOne = 0x3ff0000000000000;

        // These are in an array so that no compiler works the sums out beforehand: the smallest double, 1, and a quarter
        // and three quarters of the step from 1 to the next double.
        private static readonly double[] Probes = { double.Epsilon, 1, 1.0 / (1L << 54), 3.0 / (1L << 54) };

        /// <summary>Whether the thread keeps tiny numbers and rounds to the nearest, as WebAssembly requires.</summary>
        internal static bool AreStandard() =>
            Bits(Probes[0] + Probes[0]) == 2 && Bits(Probes[1] + Probes[2]) == BitsOfOne && Bits(Probes[1] + Probes[3]) == BitsOfOne + 1;

        private static long Bits(double number) => BitConverter.DoubleToInt64Bits(number);
    }
}
