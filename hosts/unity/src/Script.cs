using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Tagalong
{
    /// <summary>Reads a line of script as a call to make. Every mistake in the line is found before the module runs.</summary>
    internal sealed class Script
    {
        private static readonly string[] Verbs =
        {
            "send", "preview", "query", "advance", "get", "set", "spawn", "despawn", "tag", "untag", "actors", "digest",
            "save", "load", "start", "run", "language",
        };

        private static readonly CultureInfo Plain = CultureInfo.InvariantCulture;
        private static readonly UTF8Encoding StrictUtf8 = new UTF8Encoding(false, true);
        private readonly Fields line;
        private readonly string json;
        private readonly List<string> taken = new List<string>();

        private Script(Fields line, string json)
        {
            this.line = line;
            this.json = json;
        }

        internal static Func<Guest, Value> Read(string json)
        {
            Value line;
            try
            {
                line = Value.Parse(json);
            }
            catch (FormatException error)
            {
                throw BadLine("this line is not JSON: " + error.Message);
            }
            if (line.Kind != ValueKind.Record) throw BadLine("a line is an object, such as {\"send\": \"EVENT\"}");
            return Read(line.Fields, json);
        }

        internal static Func<Guest, Value> Read(Fields line, string json = null)
        {
            RequireSendable(line, 0);
            var verb = Array.Find(Verbs, word => line.TryGetValue(word, out _));
            var script = new Script(line, json);
            var call = script.Call(verb);
            foreach (var field in line)
            {
                if (!script.taken.Contains(field.Key)) throw BadLine($"`{verb}` takes no `{field.Key}`");
            }
            return call;
        }

        private static TagalongException BadLine(string message) => new TagalongException("bad-script-line", message);

        private static void RequireSendable(Value value, int depth)
        {
            if (depth > JsonWriter.MaxDepth) throw TagalongException.BadArgument("a value is nested too deeply, or contains itself");
            if (value.Kind == ValueKind.Number && !double.IsFinite((double)value)) throw TagalongException.BadArgument($"{value} is not a finite number");
            if (value.Kind == ValueKind.Text) RequireUnicode((string)value);
            if (value.Kind == ValueKind.List)
            {
                foreach (var item in value.Items) RequireSendable(item, depth + 1);
            }
            if (value.Kind != ValueKind.Record) return;
            foreach (var field in value.Fields)
            {
                RequireUnicode(field.Key);
                RequireSendable(field.Value, depth + 1);
            }
        }

        private static void RequireUnicode(string text)
        {
            try
            {
                StrictUtf8.GetByteCount(text);
            }
            catch (EncoderFallbackException)
            {
                throw TagalongException.BadArgument("the text holds half of a surrogate pair");
            }
        }

        private static Func<Guest, Value> Playing(Func<Guest, Value> call) => guest => new Fields { ["outcomes"] = call(guest) };

        private static Func<Guest, Value> Giving(Func<Guest, Value> call) => guest => new Fields { ["value"] = call(guest) };

        private static Value Expect(string key, Value value, ValueKind kind) =>
            value.Kind == kind ? value : throw BadLine($"`{key}`: expected {kind}, not {value.Kind}");

        private static byte[] FromHex(string hex)
        {
            if (hex.Length % 2 != 0 || !hex.All(digit => "0123456789abcdefABCDEF".Contains(digit))) throw BadLine("`load` takes a save as hexadecimal text");
            var bytes = new byte[hex.Length / 2];
            for (var index = 0; index < bytes.Length; index++) bytes[index] = Convert.ToByte(hex.Substring(2 * index, 2), 16);
            return bytes;
        }

        /// <summary>JSON has no NaN, so a script writes the packed <c>none</c> as null.</summary>
        private static Value Run(Guest guest, double[] calls)
        {
            var reply = Array.Empty<double>();
            guest.Run(calls, calls.Length, ref reply);
            return Array.ConvertAll(reply, number => double.IsNaN(number) ? Value.None : number);
        }

        private Func<Guest, Value> Call(string verb)
        {
            string name, actor;
            Fields args;
            IReadOnlyList<Value> key;
            switch (verb)
            {
                case "send":
                    (name, args) = (Name(verb), Record("args"));
                    return Playing(guest => guest.Send(name, args));
                case "preview":
                    (name, args) = (Name(verb), Record("args"));
                    return Playing(guest => guest.Preview(name, args));
                case "query":
                    (name, args) = (Name(verb), Record("args"));
                    return Giving(guest => guest.Query(name, args));
                case "advance":
                    var ticks = Ticks();
                    return Playing(guest => guest.Advance(ticks));
                case "get":
                    (name, actor, key) = (Name(verb), Text("actor"), Items("key"));
                    return Giving(guest => guest.Get(name, actor, key));
                case "set":
                    (name, actor, key) = (Name(verb), Text("actor"), Items("key"));
                    var value = line.TryGetValue("value", out _) ? Take("value") : throw BadLine("`set` needs a `value`");
                    return Playing(guest => guest.Set(name, actor, key, value));
                case "spawn":
                    (name, actor, args) = (Name(verb), Text("like"), Record("stats"));
                    var tags = Items("tags").Select(tag => (string)Expect("tags", tag, ValueKind.Text)).ToArray();
                    return Playing(guest => guest.Spawn(name, actor, args, tags));
                case "despawn":
                    actor = Name(verb);
                    return Playing(guest => guest.Despawn(actor));
                case "tag":
                    (name, actor) = (Name(verb), Name("actor"));
                    return Playing(guest => guest.Tag(name, actor));
                case "untag":
                    (name, actor) = (Name(verb), Name("actor"));
                    return Playing(guest => guest.Untag(name, actor));
                case "actors":
                    name = Text(verb);
                    return Giving(guest => guest.Actors(name));
                case "digest":
                    Flag(verb);
                    return Giving(guest => guest.Digest().ToString("x16", Plain));
                case "save":
                    Flag(verb);
                    return Giving(guest => string.Concat(guest.Save().Select(part => part.ToString("x2", Plain))));
                case "load":
                    var save = FromHex(Name(verb));
                    return Flag("drop-missing") ? Giving(guest => guest.LoadDroppingMissing(save)) : Playing(guest => guest.Load(save));
                case "start":
                    var seed = Seed();
                    return Playing(guest => guest.Start(seed));
                case "run":
                    var calls = Items(verb).Select(part => part.IsNone ? double.NaN : (double)Expect(verb, part, ValueKind.Number)).ToArray();
                    return Giving(guest => Run(guest, calls));
                case "language":
                    name = Name(verb);
                    return Playing(guest => guest.SetLanguage(name));
                default:
                    var found = line.Count == 0 ? "" : $", not `{line.First().Key}`";
                    throw BadLine($"a line needs one of {string.Join(", ", Verbs)}{found}");
            }
        }

        private Value Take(string key)
        {
            taken.Add(key);
            return line.TryGetValue(key, out var value) ? value : Value.None;
        }

        private Value Take(string key, ValueKind kind, Value otherwise)
        {
            var value = Take(key);
            return value.IsNone ? otherwise : Expect(key, value, kind);
        }

        private string Text(string key) => (string)Take(key, ValueKind.Text, Value.None);

        private string Name(string key) => Text(key) ?? throw BadLine($"this line needs a name as its `{key}`");

        private bool Flag(string key) => (bool)Take(key, ValueKind.Bool, false);

        private Fields Record(string key) => Take(key, ValueKind.Record, new Fields()).Fields;

        private IReadOnlyList<Value> Items(string key) => Take(key, ValueKind.List, Value.List()).Items;

        private long Ticks()
        {
            var given = Take("advance");
            var ticks = given.Kind == ValueKind.Number ? (double)given : -1;
            if (ticks < 0 || ticks != Math.Floor(ticks)) throw BadLine("`advance` takes a whole number of ticks, 0 or more");
            return Machine.I64TruncSatF64S(ticks);
        }

        /// <summary>A seed has more bits than a double, so it is read from the line's own digits. It is the line's only value.</summary>
        private ulong Seed()
        {
            if (Take("start").IsNone || line.Count > 1) return 0;
            var digits = json.Substring(json.IndexOf(':') + 1).Trim().TrimEnd('}').Trim();
            return ulong.TryParse(digits, NumberStyles.None, Plain, out var seed) ? seed : throw BadLine("`start` takes a whole number, 0 or more");
        }
    }
}
