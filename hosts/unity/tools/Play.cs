using Tagalong.PlayedExport;

/// <summary>Plays a script on the pack that was exported as <c>played</c>.</summary>
internal static class Play
{
    private static void Main(string[] words) => Player.Play(() => new Pack(), words[0]);
}
