using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using Tagalong;

/// <summary>Plays a script through <see cref="World"/>'s own methods, and prints what <c>tagalong run</c> would.</summary>
internal static class Player
{
    private const double LargestInt = 9007199254740991;
    private static readonly CultureInfo Plain = CultureInfo.InvariantCulture;

    /// <summary>The conformance suite may ask for a floating-point mode.</summary>
    private static readonly string Mode = Environment.GetEnvironmentVariable("FLOAT_MODE");

    internal static void Play(Func<Pack> load, string scriptPath)
    {
        var lines = File.ReadAllText(scriptPath).Split('\n');
        FloatMode.Enter(Mode);
        using (var pack = load())
        using (World world = pack.CreateWorld(), proofreader = pack.CreateWorld())
        using (var output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false)))
        {
            for (var index = 0; index < lines.Length; index++)
            {
                if (string.IsNullOrWhiteSpace(lines[index])) continue;
                string answer;
                try
                {
                    Proofread(proofreader, lines[index], index + 1);
                    var byMethod = Answer(world, Value.Parse(lines[index]).Fields);
                    answer = byMethod == null ? world.Play(lines[index]) : ShowInDefaultMode(byMethod);
                }
                catch (TagalongException error)
                {
                    answer = new Fields { ["error"] = new Fields { ["code"] = error.Code, ["message"] = error.Message } }.ToString();
                }
                output.Write(answer + "\n");
            }
        }
        FloatMode.Leave(Mode);
    }

    /// <summary>A line that is no call has no method, so the library words the complaint, in a world of its own.</summary>
    private static void Proofread(World proofreader, string line, int number)
    {
        try
        {
            proofreader.Play(line);
        }
        catch (TagalongException error)
        {
            if (error.Code == "bad-script-line") throw new TagalongException(error.Code, $"line {number}: {error.Message}");
        }
    }

    /// <summary>Null for a line that only recordings have, such as <c>start</c>.</summary>
    private static Fields Answer(World world, Fields line)
    {
        Func<string, Value> given = key => line.TryGetValue(key, out var value) ? value : Value.None;
        Func<string, bool> has = verb => line.Any(field => field.Key == verb);
        Func<string, string> text = key => (string)given(key);
        Func<string, Fields> record = key => given(key).IsNone ? null : given(key).Fields;
        Func<string, Value[]> items = key => given(key).IsNone ? null : given(key).Items.ToArray();

        if (has("send")) return Outcomes(world.Send(text("send"), record("args")));
        if (has("preview")) return Outcomes(world.Preview(text("preview"), record("args")));
        if (has("query")) return Gives(world.Query(text("query"), record("args")));
        if (has("advance")) return Outcomes(world.Advance((double)line["advance"] < long.MaxValue ? (long)line["advance"] : long.MaxValue));
        if (has("get")) return Gives(world.Get(text("get"), text("actor"), items("key")));
        if (has("set")) return Outcomes(world.Set(text("set"), line["value"], text("actor"), items("key")));
        if (has("spawn")) return Outcomes(world.Spawn(text("spawn"), text("like"), record("stats"), items("tags")?.Select(tag => (string)tag)));
        if (has("despawn")) return Outcomes(world.Despawn(text("despawn")));
        if (has("tag")) return Outcomes(world.Tag(text("actor"), text("tag")));
        if (has("untag")) return Outcomes(world.Untag(text("actor"), text("untag")));
        if (has("actors")) return Gives(world.Actors(text("actors")).Select(actor => (Value)actor).ToArray());
        if (has("digest")) return Gives(world.Digest().ToString("x16", Plain));
        if (has("save")) return Gives(string.Concat(world.Save().Select(part => part.ToString("x2", Plain))));
        if (has("run")) return Gives(Run(world, items("run") ?? Array.Empty<Value>()));
        if (!given("drop-missing").IsNone && (bool)line["drop-missing"])
            return Gives(world.LoadDroppingMissing(FromHex(text("load"))).Select(item => (Value)item).ToArray());
        if (has("load")) world.Load(FromHex(text("load")));
        else if (has("language")) world.SetLanguage(text("language"));
        else return null;
        return Outcomes(Array.Empty<Outcome>());
    }

    private static byte[] FromHex(string hex) =>
        Enumerable.Range(0, hex.Length / 2).Select(index => Convert.ToByte(hex.Substring(2 * index, 2), 16)).ToArray();

    /// <summary>JSON has no NaN, so a script writes the packed <c>none</c> as null.</summary>
    private static Value Run(World world, Value[] calls) =>
        Array.ConvertAll(world.Run(Array.ConvertAll(calls, part => part.IsNone ? double.NaN : (double)part)), part => double.IsNaN(part) ? Value.None : part);

    private static Fields Gives(Value value) => new Fields { ["value"] = value };

    private static Fields Outcomes(IEnumerable<Outcome> outcomes) =>
        new Fields { ["outcomes"] = outcomes.Select(outcome => (Value)new Fields { ["name"] = outcome.Name, ["args"] = outcome.Args }).ToArray() };

    private static string ShowInDefaultMode(Value value)
    {
        FloatMode.Leave(Mode);
        var text = Show(value);
        FloatMode.Enter(Mode);
        return text;
    }

    private static string Show(Value value)
    {
        if (value.Kind == ValueKind.Number) return Show((double)value);
        if (value.Kind == ValueKind.List) return "[" + string.Join(",", value.Items.Select(Show)) + "]";
        if (value.Kind != ValueKind.Record) return value.ToJson();
        return "{" + string.Join(",", value.Fields.Select(field => Show(field.Key) + ":" + Show(field.Value))) + "}";
    }

    /// <summary>The command line's spelling, so that outputs compare as text.</summary>
    private static string Show(double number)
    {
        if (number % 1 == 0 && Math.Abs(number) <= LargestInt) return ((long)number).ToString(Plain);
        if (number < 0) return "-" + Show(-number);
        var parts = ((Value)number).ToJson().Split('E');
        var digits = parts[0].Replace(".", "").TrimStart('0');
        var decimals = parts[0].Split('.').ElementAtOrDefault(1)?.Length ?? 0;
        var power = digits.Length - 1 - decimals + int.Parse(parts.ElementAtOrDefault(1) ?? "0", Plain);
        digits = digits.TrimEnd('0');
        if (power < -6 || power > 20) return digits.Insert(1, ".").TrimEnd('.') + power.ToString("'e+'0;'e-'0", Plain);
        return power < 0 ? "0." + new string('0', -power - 1) + digits : digits.PadRight(power + 1, '0').Insert(power + 1, ".").TrimEnd('.');
    }
}
