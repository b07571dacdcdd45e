using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.InteropServices;

namespace Tagalong
{
    /// <summary>Rules made by <c>tagalong build</c>, compiled once for all of their worlds. Threads may share a pack.</summary>
    public sealed class Pack : IDisposable
    {
        /// <summary>Compiles a component's bytes.</summary>
        public Pack(byte[] component, PackOptions options = null) : this(Compile(component, options)) { }

        private Pack(Native.PackHandle handle)
        {
            Handle = handle;
            Native.Require(!Handle.IsInvalid);
            Manifest = new Manifest(Value.Parse(Native.Text(Native.tagalong_pack_manifest(Handle))));
        }

        /// <summary>What the pack declares.</summary>
        public Manifest Manifest { get; }

        /// <summary>The version of the libtagalong that is loaded, such as <c>0.1.0</c>.</summary>
        public static string HostVersion => Native.Text(Native.tagalong_version());

        internal Native.PackHandle Handle { get; }

        /// <summary>
        /// Keeps the machine code of packs that this process loads from now on in a folder, or with null, nowhere. That code
        /// is run without checks, so only this user may be able to write there.
        /// </summary>
        public static void SetCache(string folder)
        {
            if (folder != null && folder.Contains('\0')) throw TagalongException.BadArgument("the folder's name holds a zero byte");
            Native.Require(Native.tagalong_set_cache(folder == null ? null : Native.ToCText(folder)));
        }

        /// <summary>Compiles a <c>.wasm</c> file.</summary>
        public static Pack FromFile(string path, PackOptions options = null) => new Pack(File.ReadAllBytes(path), options);

        /// <summary>
        /// Loads a game with its add-ons, each a file made by <c>tagalong bundle</c>, in any order. The first line of an
        /// error's message is fit to show a player.
        /// </summary>
        public static Pack Link(byte[] game, IEnumerable<byte[]> addOns, PackOptions options = null)
        {
            if (game == null) throw new ArgumentNullException(nameof(game));
            if (addOns == null) throw new ArgumentNullException(nameof(addOns));
            var limits = Limits(options);
            var pins = new List<GCHandle>();
            try
            {
                var files = new List<Native.Bytes>();
                foreach (var addOn in addOns)
                {
                    if (addOn == null) throw new ArgumentNullException(nameof(addOns));
                    var pin = GCHandle.Alloc(addOn, GCHandleType.Pinned);
                    pins.Add(pin);
                    files.Add(new Native.Bytes { Start = pin.AddrOfPinnedObject(), Length = (UIntPtr)addOn.Length });
                }
                return new Pack(Native.tagalong_link(game, (UIntPtr)game.Length, files.ToArray(), (UIntPtr)files.Count, ref limits));
            }
            finally
            {
                foreach (var pin in pins) pin.Free();
            }
        }

        /// <summary>Begins a new game.</summary>
        public World CreateWorld(ulong seed = 0) => new World(this, seed);

        /// <summary>Its worlds go on working.</summary>
        public void Dispose() => Handle.Dispose();

        private static Native.PackHandle Compile(byte[] component, PackOptions options)
        {
            if (component == null) throw new ArgumentNullException(nameof(component));
            var limits = Limits(options);
            return Native.tagalong_pack_new(component, (UIntPtr)component.Length, ref limits);
        }

        private static Native.Options Limits(PackOptions options)
        {
            options = options ?? new PackOptions();
            return new Native.Options
            {
                MemoryBytes = new UIntPtr(options.MemoryBytes),
                TimeMilliseconds = options.TimeMilliseconds,
                NoJit = options.NoJit ? 1u : 0u,
            };
        }
    }
}
