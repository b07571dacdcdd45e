using System;
using System.IO;
using Tagalong;

internal static class Program
{
    private static int Main(string[] words)
    {
        try
        {
            if (words.Length == 3 && words[0] == "play") Player.Play(() => Pack.FromFile(words[1]), words[2]);
            else if (words.Length == 2 && words[0] == "bench") Bench.Run(words[1]);
            else if (words.Length == 2 && words[0] == "collect") Collecting.Run(words[1]);
            else if (words.Length == 5 && words[0] == "test") return new Tests(words[1], words[2], words[3], words[4]).Run() ? 0 : 1;
            else return Fail("usage: play PACK.wasm SCRIPT.jsonl | bench FIRST.wasm | collect PROBE.wasm | test PROBE.wasm FIRST.wasm TRANSLATED.wasm BUNDLES");
            return 0;
        }
        catch (Exception error) when (error is TagalongException || error is IOException || error is UnauthorizedAccessException || error is DllNotFoundException)
        {
            return Fail(error.Message);
        }
    }

    private static int Fail(string message)
    {
        Console.Error.WriteLine("error: " + message);
        return 1;
    }
}
