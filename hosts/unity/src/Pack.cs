using System;

namespace Tagalong
{
    public sealed partial class PackOptions
    {
        /// <summary>
        /// Plays even on a thread that flushes to zero or rounds another way, where a call would fail with <c>float-mode</c>.
        /// Results may then differ from those of other hosts.
        /// </summary>
        public bool AllowAnyFloatMode { get; set; }
    }

    /// <summary>The rules that were exported, which are part of this assembly. Threads may share a pack.</summary>
    public sealed class Pack : IDisposable
    {
        private const int DefaultMemoryBytes = 1 << 30;
        private static readonly Lazy<Manifest> TheManifest = new Lazy<Manifest>(ReadManifest);
        private readonly int memoryBytes;
        private bool isDisposed;

        /// <summary>There is nothing to load or compile.</summary>
        public Pack(PackOptions options = null)
        {
            options = options ?? new PackOptions();
            memoryBytes = options.MemoryBytes == 0 ? DefaultMemoryBytes : (int)Math.Min(options.MemoryBytes, int.MaxValue);
            AllowsAnyFloatMode = options.AllowAnyFloatMode;
            Manifest = TheManifest.Value;
        }

        /// <summary>What the pack declares.</summary>
        public Manifest Manifest { get; }

        internal bool AllowsAnyFloatMode { get; }

        /// <summary>Begins a new game.</summary>
        public World CreateWorld(ulong seed = 0) => new World(this, seed);

        /// <summary>Its worlds go on working.</summary>
        public void Dispose() => isDisposed = true;

        internal Machine Instantiate() => isDisposed ? throw new ObjectDisposedException(nameof(Pack)) : new Module(memoryBytes);

        private static Manifest ReadManifest()
        {
            using (var machine = new Module(DefaultMemoryBytes)) return new Manifest(Value.Parse(new Guest(machine).Manifest()));
        }
    }
}
