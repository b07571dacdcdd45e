using System;
using System.IO;

namespace Tagalong
{
    /// <summary>The sandbox's limits. One that is left at 0 takes its default.</summary>
    public sealed class PackOptions
    {
        /// <summary>For each world.</summary>
        public ulong MemoryBytes { get; set; }

        /// <summary>For each call. A world that runs past it is lost.</summary>
        public uint TimeMilliseconds { get; set; }

        /// <summary>Interprets the pack, for platforms that forbid making machine code at run time.</summary>
        public bool NoJit { get; set; }
    }

    /// <summary>Rules made by <c>tagalong build</c>, compiled once for all of their worlds. Threads may share a pack.</summary>
    public sealed class Pack : IDisposable
    {
        /// <summary>Compiles a component's bytes.</summary>
        public Pack(byte[] component, PackOptions options = null)
        {
            if (component == null) throw new ArgumentNullException(nameof(component));
            options = options ?? new PackOptions();
            var limits = new Native.Options
            {
                MemoryBytes = new UIntPtr(options.MemoryBytes),
                TimeMilliseconds = options.TimeMilliseconds,
                NoJit = options.NoJit ? 1u : 0u,
            };
            Handle = Native.tagalong_pack_new(component, (UIntPtr)component.Length, ref limits);
            Native.Require(!Handle.IsInvalid);
            Manifest = new Manifest(Value.Parse(Native.Text(Native.tagalong_pack_manifest(Handle))));
        }

        /// <summary>What the pack declares.</summary>
        public Manifest Manifest { get; }

        internal Native.PackHandle Handle { get; }

        /// <summary>Compiles a <c>.wasm</c> file.</summary>
        public static Pack FromFile(string path, PackOptions options = null) => new Pack(File.ReadAllBytes(path), options);

        /// <summary>Begins a new game.</summary>
        public World CreateWorld(ulong seed = 0) => new World(this, seed);

        /// <summary>Its worlds go on working.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
