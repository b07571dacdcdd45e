using System.Globalization;

namespace Tagalong
{
    /// <summary>Between doubles and their digits, exactly and in every culture.</summary>
    internal static class Numbers
    {
        private static readonly CultureInfo Plain = CultureInfo.InvariantCulture;

        internal static string Format(double number)
        {
            // "R" drops a needed digit on older runtimes.
            var brief = number.ToString("R", Plain);
            return TryParse(brief, out var again) && again == number ? brief : number.ToString("G17", Plain);
        }

        internal static bool TryParse(string digits, out double number) => double.TryParse(digits, NumberStyles.Float, Plain, out number);
    }
}
