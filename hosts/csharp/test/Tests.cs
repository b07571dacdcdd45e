using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using Tagalong;

/// <summary>Each public method that takes a world is a test. No framework, so that they run offline and on Mono.</summary>
internal sealed class Tests
{
    private readonly string probePath, firstPath, translatedPath, bundleFolder;
    private readonly Pack probe;

    internal Tests(string probePath, string firstPath, string translatedPath, string bundleFolder)
    {
        this.probePath = probePath;
        this.firstPath = firstPath;
        this.translatedPath = translatedPath;
        this.bundleFolder = bundleFolder;
        probe = Pack.FromFile(probePath);
    }

    internal bool Run()
    {
        var awkward = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        awkward.NumberFormat.NumberDecimalSeparator = ",";
        awkward.NumberFormat.NegativeSign = "−";
        CultureInfo.CurrentCulture = awkward;

        var tests = typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly);
        var passed = tests.Count(Passes);
        Console.WriteLine($"{passed} of {tests.Length} tests passed on {(Type.GetType("Mono.Runtime") == null ? ".NET" : "Mono")}.");
        return passed == tests.Length;
    }

    public void AddOnsAreLinkedAndDroppedOnlyOnRequest(World _)
    {
        byte[] game = Bundle("linked"), nyx = Bundle("nyx"), zed = Bundle("zed");
        World both = Pack.Link(game, new[] { zed, nyx }).CreateWorld(), bare = Pack.Link(game, new byte[0][]).CreateWorld();
        Equal("mira nyx::nyx zed::zed", string.Join(" ", both.Actors()));
        both.Send("greet", new Fields { ["who"] = "mira" });
        Fails("missing-add-on", () => bare.Load(both.Save()));
        Equal(true, bare.LoadDroppingMissing(both.Save()).Contains("stat nyx::corruption"));
        Equal(1, bare.Get("memories", "mira").Items.Count);
        Equal(0, both.LoadDroppingMissing(both.Save()).Count);
        Fails("bad-bundle", () => Pack.Link(game, new[] { nyx, new byte[0] }));
        Fails("bad-component", () => Pack.Link(game, new[] { nyx }, new PackOptions { MemoryBytes = 1 }).CreateWorld());
        Throws<ArgumentNullException>(() => Pack.Link(game, new[] { nyx, null }));
    }

    public void NumbersSurviveToTheBit(World world)
    {
        var dice = new Random(1);
        var numbers = new List<double> { 0.1, -1.5, double.Epsilon, double.MaxValue, double.MinValue, 1e21, 1e23, 9007199254740994 };
        for (var turn = 0; turn < 2000; turn++)
        {
            numbers.Add(BitConverter.Int64BitsToDouble((long)dice.Next(0x7ff00000) << 32 | (uint)dice.Next()));
            numbers.Add(dice.NextDouble() * -100);
        }
        var id = world.Pack.Manifest.All["state"].Items.Select(state => (string)state["name"]).ToList().IndexOf("ratio");
        foreach (var number in numbers)
        {
            world.Set("ratio", number);
            // The packed interface carries the bits themselves, so faults in writing and reading cannot cancel out.
            Equal(number, world.Run(new double[] { -4, id })[1]);
            Equal(number, (double)world.Get("ratio"));
        }
        world.Set("total", -9007199254740991);
        Equal(-9007199254740991, (long)world.Get("total"));
    }

    public void NumbersSurviveInEveryFloatingPointMode(World world)
    {
        var dice = new Random(1);
        var numbers = new List<double> { 0.1, -0.3, double.Epsilon, -1.5e-310, double.MaxValue, 1e23, 1234567890123456800, 1234567890123457000 };
        for (var turn = 0; turn < 300; turn++)
        {
            numbers.Add(BitConverter.Int64BitsToDouble((long)dice.Next(0x7ff00000) << 32 | (uint)dice.Next()));
            numbers.Add(BitConverter.Int64BitsToDouble((long)dice.Next(0x00100000) << 32 | (uint)dice.Next()));
        }
        var id = world.Pack.Manifest.All["state"].Items.Select(state => (string)state["name"]).ToList().IndexOf("ratio");
        foreach (var mode in new[] { "flush", "upward", "downward", "toward-zero-and-flush" })
        {
            foreach (var number in numbers)
            {
                FloatMode.Enter(mode);
                world.Set("ratio", number);
                var written = world.Run(new double[] { -4, id })[1];
                var read = (double)world.Get("ratio");
                FloatMode.Leave(mode);
                Equal(number, written);
                Equal(number, read);
            }
        }
    }

    public void TextSurvives(World world)
    {
        const string Text = "\ufeffZoë’s 🐺 \0\n\u0001\"\\ \u2028";
        Equal("Hello, " + Text, (string)world.Query("greeting", new Fields { ["whom"] = Text }));
        Equal("there is no event called `🐺`", Fails("unknown-event", () => world.Send("🐺")).Message);
    }

    public void RecordsListsAndNoneCrossBothWays(World world)
    {
        var parcel = new Fields
        {
            ["flag"] = true, ["amount"] = 3, ["weight"] = 0.5, ["label"] = "", ["owner"] = Value.None, ["kind"] = "healer", ["at"] = Value.None,
            ["path"] = Value.List(new Fields { ["x"] = 1, ["y"] = -2.5 }),
        };
        var what = world.Send("deliver", new Fields { ["what"] = parcel }).Single()["what"];
        Equal(parcel.ToString(), what.ToJson());
        Equal(-2.5f, (float)what["path"][0]["y"]);
        Equal(true, (bool)what["flag"] && (string)what["owner"] == null);
        Throws<InvalidCastException>(() => Console.Write((int)what["weight"]));
        Throws<InvalidCastException>(() => Console.Write((string)what["amount"]));
        Throws<KeyNotFoundException>(() => Console.Write(what["wieght"]));
        Throws<OverflowException>(() => Console.Write((int)(Value)(1L << 40)));
    }

    public void MistakesThrowAndChangeNothing(World world)
    {
        var before = world.Digest();
        var loop = new Fields();
        loop["again"] = loop;
        Fails("unknown-event", () => world.Send("taly"));
        Fails("unknown-actor", () => world.Get("hp", "nobody"));
        Fails("missing-argument", () => world.Send("tally"));
        foreach (var amount in new Value[] { "1", 1.5, true, long.MaxValue, double.NaN, double.PositiveInfinity, "\ud83d", loop })
        {
            Fails("bad-argument", () => world.Send("tally", new Fields { ["amount"] = amount }));
        }
        Fails("bad-argument", () => world.Send(null));
        Fails("bad-argument", () => world.Advance(-1));
        Fails("bad-script-line", () => world.Play("{\"send\": \"roll\"}\0 and more"));
        Fails("malformed-buffer", () => world.Run(new double[] { 999 }));
        Fails("corrupt-save", () => world.Load(new byte[0]));
        Fails("bad-component", () => new Pack(new byte[] { 1, 2, 3 }));
        Throws<ArgumentNullException>(() => world.Run(null));
        Equal(before, world.Digest());
        Equal("rolled", world.Send("roll").Single().Name);
    }

    public void MalformedJsonIsRefused(World world)
    {
        foreach (var json in new[] { "", "[1,", "{\"a\" 1}", "\"\\u12", "\"\\x\"", "1 2", "1.", "-", "1e999", "NaN", new string('[', 9999) })
        {
            Throws<FormatException>(() => Value.Parse(json));
        }
    }

    public void PackedRepliesAreCopies(World world)
    {
        var manifest = world.Pack.Manifest;
        var face = (double)world.Preview("roll").Single()["face"];
        var reply = world.Run(new double[] { manifest.EventId("roll") });
        Equal(0, world.Run(new double[0]).Length);
        Equal(true, reply.SequenceEqual(new[] { 2, manifest.OutcomeId("rolled"), face }));
        Equal(1, manifest.ActorId("bo"));
        Fails("unknown-query", () => manifest.QueryId("roll"));
    }

    public void PackedCallsForOtherRulesAreRefused(World world)
    {
        var tally = new double[] { world.Pack.Manifest.EventId("tally"), 1 };
        world.Run(tally, world.Pack.Manifest.Hash);
        Fails("wrong-pack", () => world.Run(tally, "0000000000000000"));
        Equal(1, (int)world.Get("total"));
    }

    public void SeedsUseAllTheirBits(World world)
    {
        var digests = new[] { 0ul, 1ul << 32, 1ul << 63, ulong.MaxValue, ulong.MaxValue - 1 }.Select(seed => probe.CreateWorld(seed).Digest()).ToList();
        Equal(world.Digest(), digests[0]);
        Equal(digests.Count, digests.Distinct().Count());
    }

    public void ReloadKeepsTheStateOrTheOldRules(World world)
    {
        world.Set("total", 5);
        var interpreted = Pack.FromFile(probePath, new PackOptions { NoJit = true });
        world.Reload(interpreted);
        Fails("wrong-pack", () => world.Reload(Pack.FromFile(firstPath)));
        Equal(interpreted, world.Pack);
        Equal(5, (int)world.Get("total"));
    }

    public void APackWithoutLanguagesHasNoneToChoose(World world)
    {
        Equal(0, world.Pack.Manifest.Languages.Count);
        Fails("unknown-language", () => world.SetLanguage("pl"));
        Fails("bad-argument", () => world.SetLanguage(null));
    }

    public void TheLanguageIsNoPartOfTheStateAndOutlastsIt(World _)
    {
        using (var pack = Pack.FromFile(translatedPath))
        using (var world = pack.CreateWorld())
        {
            Func<string> purse = () => (string)world.Query("purse", new Fields { ["coins"] = 5 });
            var digest = world.Digest();
            Equal("en de ja pl", string.Join(" ", pack.Manifest.Languages));
            world.SetLanguage("pl-PL");
            Fails("unknown-language", () => world.SetLanguage("fr"));
            Equal(digest, world.Digest());
            world.Load(world.Save());
            world.Reload(pack);
            Equal("Masz 5 monet.", purse());
            world.SetLanguage("");
            Equal("You have 5 coins.", purse());
        }
    }

    public void TheMemoryLimitReachesTheSandbox(World world) =>
        Fails("bad-component", () => Pack.FromFile(probePath, new PackOptions { MemoryBytes = 1 }).CreateWorld());

    public void CompiledCodeIsKeptOnlyWhileThereIsACache(World world)
    {
        var folder = Path.Combine(bundleFolder, "cache-é-" + Guid.NewGuid());
        Func<int> files = () => Directory.GetFiles(folder, "*", SearchOption.AllDirectories).Count(file => Path.GetExtension(file) == "");
        Pack.SetCache(folder);
        Pack.FromFile(probePath).Dispose();
        Pack.SetCache(null);
        var kept = files();
        Pack.FromFile(firstPath).Dispose();
        Equal(true, kept > 0);
        Equal(kept, files());
        Fails("bad-argument", () => Pack.SetCache("a\0b"));
    }

    public void TheLibraryIsOfThePackagesVersion(World world)
    {
        var project = File.ReadAllText(Environment.GetEnvironmentVariable("PROJECT"));
        Equal(true, project.Contains($"<Version>{Pack.HostVersion}</Version>"));
    }

    public void HandlesAreFreedInAnyOrder(World world)
    {
        var pack = Pack.FromFile(probePath);
        var survivor = pack.CreateWorld();
        for (var turn = 0; turn < 20; turn++) pack.CreateWorld();
        pack.Dispose();
        pack.Dispose();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Equal(world.Digest(), survivor.Digest());
        Throws<ObjectDisposedException>(() => pack.CreateWorld());
        Throws<ObjectDisposedException>(() => survivor.Reload(pack));
        survivor.Dispose();
        survivor.Dispose();
        Throws<ObjectDisposedException>(() => survivor.Send("roll"));
    }

    public void ThreadsTakeTurns(World world)
    {
        ThreadStart tally = () =>
        {
            for (var turn = 0; turn < 2000; turn++) world.Send("tally", new Fields { ["amount"] = 1 });
        };
        var threads = Enumerable.Range(0, 4).Select(_ => new Thread(tally)).ToList();
        threads.ForEach(thread => thread.Start());
        for (var turn = 0; turn < 50; turn++) world.Reload(probe);
        threads.ForEach(thread => thread.Join());
        Equal(8000, (int)world.Get("total"));
    }

    private bool Passes(MethodInfo test)
    {
        try
        {
            using (var world = probe.CreateWorld()) test.Invoke(this, new object[] { world });
            return true;
        }
        catch (TargetInvocationException failure)
        {
            Console.Error.WriteLine($"{test.Name} failed: {failure.InnerException}");
            return false;
        }
    }

    private byte[] Bundle(string name) => File.ReadAllBytes(Path.Combine(bundleFolder, name + ".tagalong"));

    private static void Equal<T>(T expected, T found)
    {
        if (!Equals(expected, found)) throw new InvalidOperationException($"expected {expected}, found {found}");
    }

    private static T Throws<T>(Action call) where T : Exception
    {
        try
        {
            call();
        }
        catch (T error)
        {
            return error;
        }
        throw new InvalidOperationException($"expected {typeof(T).Name}");
    }

    private static TagalongException Fails(string code, Action call)
    {
        var error = Throws<TagalongException>(call);
        Equal(code, error.Code);
        return error;
    }
}
