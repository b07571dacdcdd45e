using System.Globalization;
using System.Text;

namespace Tagalong
{
    /// <summary>Values as JSON. <see cref="JsonReader"/> says why the platform's own will not do.</summary>
    internal static class JsonWriter
    {
        /// <summary>Deeper than any type that the compiler accepts.</summary>
        internal const int MaxDepth = 100;

        internal static string Write(Value value)
        {
            var json = new StringBuilder(64);
            Append(json, value, 0);
            return json.ToString();
        }

        private static void Append(StringBuilder json, Value value, int depth)
        {
            if (depth > MaxDepth) throw TagalongException.BadArgument("a value is nested too deeply, or contains itself");
            var separator = "";
            switch (value.Kind)
            {
                case ValueKind.Bool:
                    json.Append((bool)value ? "true" : "false");
                    break;
                case ValueKind.Number:
                    if (!double.IsFinite((double)value)) throw TagalongException.BadArgument($"{value} is not a finite number");
                    json.Append(Numbers.Format((double)value));
                    break;
                case ValueKind.Text:
                    AppendText(json, (string)value);
                    break;
                case ValueKind.List:
                    json.Append('[');
                    foreach (var item in value.Items)
                    {
                        Append(json.Append(separator), item, depth + 1);
                        separator = ",";
                    }
                    json.Append(']');
                    break;
                case ValueKind.Record:
                    json.Append('{');
                    foreach (var field in value.Fields)
                    {
                        AppendText(json.Append(separator), field.Key);
                        Append(json.Append(':'), field.Value, depth + 1);
                        separator = ",";
                    }
                    json.Append('}');
                    break;
                default:
                    json.Append("null");
                    break;
            }
        }

        private static void AppendText(StringBuilder json, string text)
        {
            json.Append('"');
            foreach (var unit in text)
            {
                var shorthand = unit < ' ' || unit == '"' || unit == '\\' ? JsonReader.Escaped.IndexOf(unit) : -1;
                if (shorthand >= 0) json.Append('\\').Append(JsonReader.Escapes[shorthand]);
                else if (unit < ' ') json.Append("\\u").Append(((int)unit).ToString("x4", CultureInfo.InvariantCulture));
                else json.Append(unit);
            }
            json.Append('"');
        }
    }
}
