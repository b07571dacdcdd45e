using System;
using static Expect;
using static Tagalong.ProbeExport.Machine;

/// <summary>The edge cases that WebAssembly's specification gives, which few packs would reach.</summary>
internal static class InstructionTests
{
    private const double TwoTo63 = 9223372036854775808.0;
    private static readonly double MinusZero = BitConverter.Int64BitsToDouble(long.MinValue);

    internal static void Run()
    {
        CopiesMayOverlap();
        for (var bit = 0; bit < 64; bit++)
        {
            Equal((63L - bit, bit, 64L - bit), (I64Clz(1L << bit), I64Ctz(-1L << bit), I64Popcnt(-1L << bit)));
            Equal((1L << bit, 1L), (I64Rotl(long.MinValue, bit + 1), I64Rotr(1L << bit, bit + 64)));
            if (bit >= 32) continue;
            Equal((31 - bit, bit, 32 - bit), (I32Clz(1 << bit), I32Ctz(-1 << bit), I32Popcnt(-1 << bit)));
            Equal((1 << bit, 1), (I32Rotl(int.MinValue, bit + 1), I32Rotr(1 << bit, bit + 32)));
        }
        Equal((32, 32, 64L, 64L), (I32Clz(0), I32Ctz(0), I64Clz(0), I64Ctz(0)));
        Equal((-2, -1, 0, 0L), (I32DivS(-7, 3), I32RemS(-7, 3), I32RemS(int.MinValue, -1), I64RemS(long.MinValue, -1)));
        Throws<Tagalong.ProbeExport.TagalongException>(() => I64DivS(long.MinValue, -1));
        Throws<Tagalong.ProbeExport.TagalongException>(() => I32RemS(1, 0));

        Same(MinusZero, F64Min(0, MinusZero));
        Same(0, F64Max(MinusZero, 0));
        Equal((double.NaN, double.NaN, 1.0, 2.0), (F64Min(1, double.NaN), F64Max(double.NaN, 1), F64Min(2, 1), F64Max(2, 1)));
        Same(MinusZero, F64Nearest(-0.5));
        Equal((0.0, 2.0, -4.0, 4503599627370497.0), (F64Nearest(0.49999999999999994), F64Nearest(2.5), F64Nearest(-3.5), F64Nearest(4503599627370497)));
        Same(-3, F64Copysign(3, MinusZero));

        Equal((int.MaxValue, int.MinValue, 0, -1), (I32TruncSatF64S(3e9), I32TruncSatF64S(-1e300), I32TruncSatF64S(double.NaN), I32TruncSatF64S(-1.9)));
        Equal((-1, 0, int.MinValue), (I32TruncSatF64U(5e9), I32TruncSatF64U(-1), I32TruncSatF64U(2147483648)));
        Equal((long.MaxValue, long.MinValue, 0L), (I64TruncSatF64S(TwoTo63), I64TruncSatF64S(-1e300), I64TruncSatF64S(double.NaN)));
        Equal((long.MinValue, -1L, 0L, 0L), (I64TruncSatF64U(TwoTo63), I64TruncSatF64U(2 * TwoTo63), I64TruncSatF64U(-5), I64TruncSatF64U(double.NaN)));
        Equal((2 * TwoTo63, TwoTo63, TwoTo63 + 2048), (F64ConvertI64U(-1), F64ConvertI64U(long.MinValue + 1024), F64ConvertI64U(long.MinValue + 1025)));
    }

    private static unsafe void CopiesMayOverlap()
    {
        const int Bytes = 20000, Length = 9001;
        using var machine = new Tagalong.ProbeExport.Module(1 << 24);
        var memory = new Span<byte>(machine.At(0, Bytes), Bytes);
        var expected = new byte[Bytes];
        foreach (var (to, from) in new[] { (1, 0), (0, 1), (8, 0), (5000, 3), (3, 5000), (Length, 0), (7, 7) })
        {
            new Random(to).NextBytes(expected);
            expected.CopyTo(memory);
            Array.Copy(expected, from, expected, to, Length);
            machine.Copy(to, from, Length);
            Equal(true, memory.SequenceEqual(expected));
        }
        Throws<Tagalong.ProbeExport.TagalongException>(() => machine.Copy(-1, 0, 2));
    }

    private static void Same(double expected, double found) => Equal(BitConverter.DoubleToInt64Bits(expected), BitConverter.DoubleToInt64Bits(found));
}
