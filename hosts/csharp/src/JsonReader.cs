using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Tagalong
{
    /// <summary>
    /// JSON as values. .NET Standard 2.1, which Unity targets, lacks System.Text.Json. Its JsonReaderWriterFactory refuses
    /// text that holds U+FFFE or U+FFFF, drops a first key called <c>__type</c>, and takes a record that is cut short.
    /// </summary>
    internal sealed class JsonReader
    {
        /// <summary>What may follow a backslash, and under each what it stands for.</summary>
        internal const string Escapes = "\"\\/bfnrt";
        internal const string Escaped = "\"\\/\b\f\n\r\t";

        private readonly string json;
        private int at;

        private JsonReader(string json)
        {
            this.json = json;
        }

        internal static Value Read(string json)
        {
            var reader = new JsonReader(json);
            var value = reader.ReadValue(0);
            reader.SkipSpace();
            return reader.at == json.Length ? value : throw reader.Malformed();
        }

        private Value ReadValue(int depth)
        {
            if (depth > JsonWriter.MaxDepth) throw Malformed();
            if (Take('"')) return ReadText();
            if (Take('{')) return ReadFields(depth);
            if (Take('[')) return ReadItems(depth);
            var start = at;
            while (at < json.Length && (char.IsLetterOrDigit(json[at]) || "+-.".Contains(json[at]))) at++;
            var word = json.Substring(start, at - start);
            if (word == "null") return Value.None;
            if (word == "true" || word == "false") return word == "true";
            return Numbers.TryParse(word, out var number) ? number : throw Malformed();
        }

        private Fields ReadFields(int depth)
        {
            var fields = new Fields();
            if (Take('}')) return fields;
            do
            {
                Expect('"');
                var name = ReadText();
                Expect(':');
                fields[name] = ReadValue(depth + 1);
            } while (Take(','));
            Expect('}');
            return fields;
        }

        private Value[] ReadItems(int depth)
        {
            if (Take(']')) return Array.Empty<Value>();
            var items = new List<Value>();
            do items.Add(ReadValue(depth + 1));
            while (Take(','));
            Expect(']');
            return items.ToArray();
        }

        private string ReadText()
        {
            StringBuilder unescaped = null;
            for (var start = at; at < json.Length;)
            {
                var unit = json[at++];
                if (unit != '"' && unit != '\\') continue;
                var plain = json.Substring(start, at - start - 1);
                if (unit == '"') return unescaped?.Append(plain).ToString() ?? plain;
                unescaped = (unescaped ?? new StringBuilder()).Append(plain).Append(ReadEscape());
                start = at;
            }
            throw Malformed();
        }

        private char ReadEscape()
        {
            var letter = at < json.Length ? json[at++] : throw Malformed();
            var shorthand = Escapes.IndexOf(letter);
            if (shorthand >= 0) return Escaped[shorthand];
            if (letter != 'u' || at + 4 > json.Length) throw Malformed();
            var digits = json.Substring(at, 4);
            at += 4;
            return (char)ushort.Parse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture);
        }

        private void SkipSpace()
        {
            while (at < json.Length && json[at] <= ' ') at++;
        }

        private bool Take(char mark)
        {
            SkipSpace();
            var found = at < json.Length && json[at] == mark;
            if (found) at++;
            return found;
        }

        private void Expect(char mark)
        {
            if (!Take(mark)) throw Malformed();
        }

        private FormatException Malformed() => new FormatException($"this is not JSON, near character {at}");
    }
}
