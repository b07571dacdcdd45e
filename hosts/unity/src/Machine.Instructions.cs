using System;

namespace Tagalong
{
    // The WebAssembly instructions that are no single operator of C#, or whose edge cases differ between its runtimes.
    internal abstract partial class Machine
    {
        private const double TwoTo52 = 4503599627370496.0, TwoTo63 = 9223372036854775808.0;

        protected internal static int I32Clz(int x) => (int)I64Clz((uint)x) - 32;

        protected internal static int I32Ctz(int x) => I32Popcnt(~x & (x - 1));

        protected internal static int I32Popcnt(int x) => (int)I64Popcnt((uint)x);

        protected internal static long I64Clz(long x)
        {
            // This sets every bit below the highest. The shifts carry the sign, which is then that highest bit.
            x |= x >> 1;
            x |= x >> 2;
            x |= x >> 4;
            x |= x >> 8;
            x |= x >> 16;
            x |= x >> 32;
            return I64Popcnt(~x);
        }

        protected internal static long I64Ctz(long x) => I64Popcnt(~x & (x - 1));

        protected internal static long I64Popcnt(long x)
        {
            // This counts within pairs of bits, then nibbles, then bytes, and the product sums the bytes in the highest.
            var counts = (ulong)x;
            counts -= counts >> 1 & 0x5555555555555555;
            counts = (counts & 0x3333333333333333) + (counts >> 2 & 0x3333333333333333);
            counts = counts + (counts >> 4) & 0x0f0f0f0f0f0f0f0f;
            return (long)(counts * 0x0101010101010101 >> 56);
        }

        protected internal static int I32Rotl(int x, int by) => (int)((uint)x << by | (uint)x >> (32 - by));

        protected internal static int I32Rotr(int x, int by) => (int)((uint)x >> by | (uint)x << (32 - by));

        protected internal static long I64Rotl(long x, long by) => (long)((ulong)x << (int)by | (ulong)x >> (64 - (int)by));

        protected internal static long I64Rotr(long x, long by) => (long)((ulong)x >> (int)by | (ulong)x << (64 - (int)by));

        // IL2CPP does not check divisions unless it is asked to, so these do.
        protected internal static int I32DivS(int x, int y) => y == 0 || (y == -1 && x == int.MinValue) ? throw BadDivision() : x / y;

        protected internal static int I32RemS(int x, int y) => y == 0 ? throw BadDivision() : y == -1 ? 0 : x % y;

        protected internal static long I64DivS(long x, long y) => y == 0 || (y == -1 && x == long.MinValue) ? throw BadDivision() : x / y;

        protected internal static long I64RemS(long x, long y) => y == 0 ? throw BadDivision() : y == -1 ? 0 : x % y;

        // Equal numbers differ at most in the sign of zero. The sum is NaN, as one of the two is.
        protected internal static double F64Min(double x, double y) => x < y ? x : y < x ? y : x == y ? FromBits(Bits(x) | Bits(y)) : x + y;

        protected internal static double F64Max(double x, double y) => x > y ? x : y > x ? y : x == y ? FromBits(Bits(x) & Bits(y)) : x + y;

        protected internal static double F64Copysign(double x, double sign) => FromBits(Bits(x) & long.MaxValue | Bits(sign) & long.MinValue);

        // A double as large as 2^52 has no fraction, so adding that rounds to the nearest whole number, and a half to the even one.
        protected internal static double F64Nearest(double x) => Math.Abs(x) < TwoTo52 ? F64Copysign(Math.Abs(x) + TwoTo52 - TwoTo52, x) : x;

        protected internal static int I32TruncSatF64S(double x) => (int)Math.Max(int.MinValue, Math.Min(int.MaxValue, I64TruncSatF64S(x)));

        protected internal static int I32TruncSatF64U(double x) => (int)Math.Max(0, Math.Min(uint.MaxValue, I64TruncSatF64S(x)));

        protected internal static long I64TruncSatF64S(double x)
        {
            if (x >= TwoTo63) return long.MaxValue;
            if (x > -TwoTo63) return (long)x;
            return double.IsNaN(x) ? 0 : long.MinValue;
        }

        protected internal static long I64TruncSatF64U(double x)
        {
            if (x >= TwoTo63) return I64TruncSatF64S(x - TwoTo63) | long.MinValue;
            return x > 0 ? (long)x : 0;
        }

        // Halving keeps the lowest bit, so that the number is rounded only once.
        protected internal static double F64ConvertI64U(long x) => x >= 0 ? x : 2.0 * (long)((ulong)x >> 1 | (ulong)x & 1);

        private static long Bits(double x) => BitConverter.DoubleToInt64Bits(x);

        private static double FromBits(long bits) => BitConverter.Int64BitsToDouble(bits);

        private static Exception BadDivision() => Trap("an integer division has no result");
    }
}
