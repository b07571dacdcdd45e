namespace Tagalong
{
    /// <summary>The sandbox's limits. One that is left at 0 takes its default.</summary>
    public sealed partial class PackOptions
    {
        /// <summary>For each world.</summary>
        public ulong MemoryBytes { get; set; }

        /// <summary>For each call. A world that runs past it is lost. An exported pack has only the rules' own limit on steps.</summary>
        public uint TimeMilliseconds { get; set; }

        /// <summary>Interprets the pack, for platforms that forbid making machine code at run time. An exported pack makes none.</summary>
        public bool NoJit { get; set; }
    }
}
