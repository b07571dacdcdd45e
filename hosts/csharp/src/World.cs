using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Tagalong
{
    /// <summary>
    /// One running game, made by <see cref="Tagalong.Pack.CreateWorld"/>. A call that fails throws a
    /// <see cref="TagalongException"/> and changes nothing. Calls from several threads take turns.
    /// </summary>
    public sealed class World : IDisposable
    {
        private static readonly UTF8Encoding StrictUtf8 = new UTF8Encoding(false, true);

        // An answer lives in the native world, so it is copied out under a lock on this, which also keeps it from the finalizer.
        private readonly Native.WorldHandle handle;

        internal World(Pack pack, ulong seed)
        {
            handle = Native.tagalong_world_new(pack.Handle, seed);
            Native.Require(!handle.IsInvalid);
            Pack = pack;
        }

        /// <summary>The rules in force.</summary>
        public Pack Pack { get; private set; }

        /// <summary>Plays an event or action. A guard's refusal is the outcome <c>refused</c>, not an exception.</summary>
        public IReadOnlyList<Outcome> Send(string name, Fields args = null) => Outcomes(new Fields { ["send"] = name, ["args"] = args });

        /// <summary>What <see cref="Send"/> would give, changing nothing.</summary>
        public IReadOnlyList<Outcome> Preview(string name, Fields args = null) => Outcomes(new Fields { ["preview"] = name, ["args"] = args });

        /// <summary>Lets time pass, running <c>every</c> rules and schedules.</summary>
        public IReadOnlyList<Outcome> Advance(long ticks) => Outcomes(new Fields { ["advance"] = ticks });

        /// <summary>Evaluates a <c>def</c>, a <c>value</c> or a built-in query.</summary>
        public Value Query(string name, Fields args = null) => Call(new Fields { ["query"] = name, ["args"] = args })["value"];

        /// <summary>Reads an actor's stat, or a fact if there is no actor.</summary>
        public Value Get(string name, string actor = null, params Value[] key) =>
            Call(new Fields { ["get"] = name, ["actor"] = actor, ["key"] = key })["value"];

        /// <summary>Writes an actor's stat, or a fact if there is no actor.</summary>
        public IReadOnlyList<Outcome> Set(string name, Value value, string actor = null, params Value[] key) =>
            Outcomes(new Fields { ["set"] = name, ["value"] = value, ["actor"] = actor, ["key"] = key });

        /// <summary>Adds an actor, which starts with the stats and tags of <paramref name="like"/>. A keyed stat is a record of its keys.</summary>
        public IReadOnlyList<Outcome> Spawn(string name, string like = null, Fields stats = null, IEnumerable<string> tags = null) =>
            Outcomes(new Fields { ["spawn"] = name, ["like"] = like, ["stats"] = stats, ["tags"] = tags?.Select(tag => (Value)tag).ToArray() });

        /// <summary>Removes a spawned actor and every reference to it.</summary>
        public IReadOnlyList<Outcome> Despawn(string actor) => Outcomes(new Fields { ["despawn"] = actor });

        /// <summary>Gives an actor a tag or ability.</summary>
        public IReadOnlyList<Outcome> Tag(string actor, string tag) => Outcomes(new Fields { ["tag"] = tag, ["actor"] = actor });

        /// <summary>Takes a tag or ability from an actor.</summary>
        public IReadOnlyList<Outcome> Untag(string actor, string tag) => Outcomes(new Fields { ["untag"] = tag, ["actor"] = actor });

        /// <summary>Those with a tag, in the order they joined; with none, every actor, oldest first.</summary>
        public IReadOnlyList<string> Actors(string tag = null) =>
            Call(new Fields { ["actors"] = tag })["value"].Items.Select(actor => (string)actor).ToArray();

        /// <summary>
        /// Gives text in this language from now on: one of <see cref="Manifest.Languages"/>, <c>pseudo</c>, or "" for the source as
        /// written. It is no part of the state, and outlasts <see cref="Load"/> and <see cref="Reload"/>.
        /// </summary>
        public void SetLanguage(string tag) => Call(new Fields { ["language"] = tag });

        /// <summary>Makes many calls at once through the packed interface, and gives a copy of the reply.</summary>
        public double[] Run(double[] calls)
        {
            if (calls == null) throw new ArgumentNullException(nameof(calls));
            lock (handle) return Reply(Native.tagalong_run(handle, calls, (UIntPtr)calls.Length, out var count), count);
        }

        /// <summary>
        /// As <see cref="Run(double[])"/>, but fails with <c>wrong-pack</c> unless the rules in force have this
        /// <see cref="Manifest.Hash"/>, even if another thread has only just reloaded them.
        /// </summary>
        public double[] Run(double[] calls, string packHash)
        {
            lock (handle)
            {
                if (Pack.Manifest.Hash != packHash) throw new TagalongException("wrong-pack", "these calls were made for a pack with other names or types");
                return Run(calls);
            }
        }

        /// <summary>
        /// For typed bindings: <see cref="Run(double[])"/> with the ids of the pack that they describe. With no calls, it only
        /// checks that the rules in force have all that they use.
        /// </summary>
        public double[] RunAs(byte[] description, double[] calls)
        {
            if (description == null) throw new ArgumentNullException(nameof(description));
            if (calls == null) throw new ArgumentNullException(nameof(calls));
            lock (handle)
                return Reply(Native.tagalong_run_as(handle, description, (UIntPtr)description.Length, calls, (UIntPtr)calls.Length, out var count), count);
        }

        /// <summary>For typed bindings: the name of a member that they lack, from how far past their members it is. Null if there is none.</summary>
        public static string UnknownMember(int number) => number < 0 ? null : Marshal.PtrToStringUTF8(Native.tagalong_unknown_member((UIntPtr)number));

        /// <summary>The whole state, keyed by name so that it outlives edits to the rules.</summary>
        public byte[] Save()
        {
            lock (handle)
            {
                var start = Native.Require(Native.tagalong_save(handle, out var length));
                var save = new byte[(int)length];
                Marshal.Copy(start, save, 0, save.Length);
                return save;
            }
        }

        /// <summary>A save that is refused leaves the world as it was.</summary>
        public void Load(byte[] save)
        {
            if (save == null) throw new ArgumentNullException(nameof(save));
            lock (handle) Native.Require(Native.tagalong_load(handle, save, (UIntPtr)save.Length));
        }

        /// <summary>Loads a save that <see cref="Load"/> refuses with <c>missing-add-on</c>. Gives what went, such as <c>actor nyx::nyx</c>.</summary>
        public IReadOnlyList<string> LoadDroppingMissing(byte[] save)
        {
            if (save == null) throw new ArgumentNullException(nameof(save));
            string dropped;
            lock (handle) dropped = Native.Text(Native.tagalong_load_dropping_missing(handle, save, (UIntPtr)save.Length));
            return Value.Parse(dropped).Items.Select(item => (string)item).ToArray();
        }

        /// <summary>A hash of the whole state, equal on every host that made the same calls.</summary>
        public ulong Digest()
        {
            lock (handle)
            {
                Native.Require(Native.tagalong_digest(handle, out var digest));
                return digest;
            }
        }

        /// <summary>Goes on under other rules, as if saved and loaded. If they cannot take the state, the old rules stay.</summary>
        public void Reload(Pack pack)
        {
            if (pack == null) throw new ArgumentNullException(nameof(pack));
            // Mono's marshaller would throw this too, but keep its hold on the world, which could then never be freed.
            if (pack.Handle.IsClosed) throw new ObjectDisposedException(nameof(pack));
            lock (handle)
            {
                Native.Require(Native.tagalong_reload(handle, pack.Handle));
                Pack = pack;
            }
        }

        /// <summary>Plays one line of a script or recording, and gives its answer as JSON.</summary>
        public string Play(string line)
        {
            if (line == null) throw new ArgumentNullException(nameof(line));
            var call = ToCText(line);
            lock (handle) return Native.Text(Native.tagalong_play(handle, call));
        }

        /// <summary>Frees the native world now. Later calls throw <see cref="ObjectDisposedException"/>.</summary>
        public void Dispose()
        {
            lock (handle) handle.Dispose();
        }

        private static double[] Reply(IntPtr start, UIntPtr count)
        {
            Native.Require(start);
            var reply = new double[(int)count];
            Marshal.Copy(start, reply, 0, reply.Length);
            return reply;
        }

        private static byte[] ToCText(string line)
        {
            if (line.Contains('\0')) throw new TagalongException("bad-script-line", "this line is not JSON: it holds a zero byte");
            try
            {
                return StrictUtf8.GetBytes(line + "\0");
            }
            catch (EncoderFallbackException)
            {
                throw TagalongException.BadArgument("the text holds half of a surrogate pair");
            }
        }

        private Value Call(Fields call)
        {
            try
            {
                return Value.Parse(Play(JsonWriter.Write(call)));
            }
            catch (TagalongException error) when (error.Code == "bad-script-line")
            {
                // The caller wrote no script: the line was made from its arguments.
                throw TagalongException.BadArgument(error.Message.Replace("this line", "this call"));
            }
        }

        private Outcome[] Outcomes(Fields call) => Array.ConvertAll((Value[])Call(call)["outcomes"].Items, outcome => new Outcome(outcome));
    }
}
