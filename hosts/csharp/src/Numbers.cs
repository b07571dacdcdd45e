using System;
using System.Collections.Generic;
using System.Globalization;

namespace Tagalong
{
    /// <summary>
    /// Between doubles and their digits, exactly, in every culture and floating-point mode. Mono's <c>double.Parse</c> is a
    /// bit off for some numbers, which would be enough to change a digest, so digits are read here.
    /// </summary>
    internal static class Numbers
    {
        private const int FractionBits = 52;
        private const int LowestPower = -1074;
        private const int HighestExponent = 2045;
        private const long LargestExactWhole = 1L << 53;
        private const int SubnormalPlaces = 340;
        private const NumberStyles Signed = NumberStyles.AllowLeadingSign;
        private static readonly CultureInfo Plain = CultureInfo.InvariantCulture;

        internal static string Format(double number)
        {
            // On Mono, "R" sometimes drops a digit that is needed.
            var brief = number.ToString("R", Plain);
            if (ReadsAs(brief, number)) return brief;
            // On a thread that flushes to zero, the runtime's digits for a subnormal number cannot be trusted.
            var bits = BitConverter.DoubleToInt64Bits(number);
            var fraction = bits & long.MaxValue;
            var isSubnormal = fraction != 0 && fraction < 1L << FractionBits;
            if (isSubnormal) return (bits < 0 ? "-" : "") + FormatSubnormal(fraction);
            return number.ToString("G17", Plain);
        }

        /// <summary>False unless it is a finite number.</summary>
        internal static bool TryParse(string word, out double number)
        {
            var isWhole = long.TryParse(word, Signed, Plain, out var whole);
            number = whole;
            // A larger one has just been rounded in whichever direction the thread is set to.
            if (isWhole && whole >= -LargestExactWhole && whole <= LargestExactWhole) return true;

            short exponent = 0;
            var mark = Math.Max(word.IndexOf('e'), word.IndexOf('E'));
            if (mark >= 0 && !short.TryParse(word.Remove(0, mark + 1), Signed, Plain, out exponent)) return false;
            var start = word.StartsWith('-') ? 1 : 0;
            var parts = word.Substring(start, (mark < 0 ? word.Length : mark) - start).Split('.');
            if (parts.Length > 2 || Array.IndexOf(parts, "") >= 0) return false;

            var limbs = new List<uint>();
            foreach (var digit in string.Concat(parts))
            {
                if (digit < '0' || digit > '9') return false;
                TimesTenPlus(limbs, (uint)(digit - '0'));
            }
            var size = limbs.Count == 0 ? 0 : Nearest(limbs, exponent - (parts.Length == 2 ? parts[1].Length : 0));
            number = start == 1 ? -size : size;
            return double.IsFinite(number);
        }

        /// <summary>Compares bits, because a thread that flushes to zero finds all subnormal numbers equal.</summary>
        private static bool ReadsAs(string word, double number) =>
            TryParse(word, out var again) && BitConverter.DoubleToInt64Bits(again) == BitConverter.DoubleToInt64Bits(number);

        /// <summary>Writes a count of the smallest doubles, with far more places than it takes to tell it from the next.</summary>
        private static string FormatSubnormal(long count)
        {
            var limbs = new List<uint> { (uint)(count & uint.MaxValue), (uint)(count >> 32) };
            for (var place = 0; place < SubnormalPlaces; place++) TimesTenPlus(limbs, 0);
            for (var power = LowestPower; power < 0; power++) Divide(limbs, 2);
            var digits = "";
            while (limbs.Exists(limb => limb != 0)) digits = Divide(limbs, 10).ToString(Plain) + digits;
            return digits + "E-" + SubnormalPlaces.ToString(Plain);
        }

        /// <summary>The double nearest to a whole number, in 32-bit limbs from the lowest, times a power of ten.</summary>
        private static double Nearest(List<uint> limbs, int tens)
        {
            // Enough bits below the point that over 64 outlast the divisions.
            var spareLimbs = 3 + Math.Max(0, -tens) / 8;
            limbs.InsertRange(0, new uint[spareLimbs]);
            var hasRemainder = false;
            for (; tens > 0; tens--) TimesTenPlus(limbs, 0);
            for (; tens < 0; tens++) hasRemainder |= Divide(limbs, 10) != 0;

            var top = limbs.Count * 32 - 1;
            while (Bit(limbs, top) == 0) top--;
            var lowestKept = Math.Max(top - FractionBits, LowestPower + spareLimbs * 32);
            long kept = 0;
            for (var index = top; index >= lowestKept; index--) kept = kept << 1 | Bit(limbs, index);
            for (var index = 0; index < lowestKept - 1 && !hasRemainder; index++) hasRemainder = Bit(limbs, index) != 0;
            if (Bit(limbs, lowestKept - 1) != 0 && (hasRemainder || kept % 2 == 1)) kept++;

            long exponent = lowestKept - spareLimbs * 32 - LowestPower;
            if (exponent > HighestExponent) return double.PositiveInfinity;
            // The leading bit of `kept` carries into the exponent, as the format wants.
            return BitConverter.Int64BitsToDouble((exponent << FractionBits) + kept);
        }

        private static long Bit(List<uint> limbs, int index) => index / 32 < limbs.Count ? limbs[index / 32] >> (index % 32) & 1 : 0;

        private static void TimesTenPlus(List<uint> limbs, ulong carry)
        {
            for (var index = 0; index < limbs.Count; index++, carry >>= 32)
            {
                carry += limbs[index] * 10UL;
                limbs[index] = (uint)(carry & uint.MaxValue);
            }
            if (carry != 0) limbs.Add((uint)carry);
        }

        private static ulong Divide(List<uint> limbs, uint divisor)
        {
            ulong rest = 0;
            for (var index = limbs.Count - 1; index >= 0; index--, rest %= divisor)
            {
                rest = rest << 32 | limbs[index];
                limbs[index] = (uint)(rest / divisor);
            }
            return rest;
        }
    }
}
