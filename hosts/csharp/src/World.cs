using System;
using System.Collections.Generic;
using System.Linq;

namespace Tagalong
{
    /// <summary>
    /// One running game, made by a pack's <c>CreateWorld</c>. A call that fails throws a
    /// <see cref="TagalongException"/> and changes nothing. Calls from several threads take turns.
    /// </summary>
    public sealed class World : IDisposable
    {
        // An answer lives in the instance, so it is copied out under a lock on this, which also keeps it from the finalizer.
        private readonly Instance instance;

        internal World(Pack pack, ulong seed)
        {
            instance = new Instance(pack, seed);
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
            var reply = Array.Empty<double>();
            lock (instance) instance.Run(calls, calls.Length, ref reply);
            return reply;
        }

        /// <summary>
        /// As <see cref="Run(double[])"/>, but fails with <c>wrong-pack</c> unless the rules in force have this
        /// <see cref="Manifest.Hash"/>, even if another thread has only just reloaded them.
        /// </summary>
        public double[] Run(double[] calls, string packHash)
        {
            lock (instance)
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
            if (calls == null) throw new ArgumentNullException(nameof(calls));
            var reply = Array.Empty<double>();
            RunAs(description, calls, calls.Length, ref reply);
            return reply;
        }

        /// <summary>
        /// As <see cref="RunAs(byte[], double[])"/>, on the first <paramref name="count"/> numbers. It gives the length of the
        /// reply, and replaces <paramref name="reply"/> only if that is null or too short for it.
        /// </summary>
        public int RunAs(byte[] description, double[] calls, int count, ref double[] reply)
        {
            if (description == null) throw new ArgumentNullException(nameof(description));
            if (calls == null) throw new ArgumentNullException(nameof(calls));
            if (count < 0 || count > calls.Length) throw new ArgumentOutOfRangeException(nameof(count));
            lock (instance) return instance.RunAs(description, calls, count, ref reply);
        }

        /// <summary>For typed bindings: the name of a member that they lack, from how far past their members it is. Null if there is none.</summary>
        public static string UnknownMember(int number) => number < 0 ? null : Instance.UnknownMember(number);

        /// <summary>The whole state, keyed by name so that it outlives edits to the rules.</summary>
        public byte[] Save()
        {
            lock (instance) return instance.Save();
        }

        /// <summary>A save that is refused leaves the world as it was.</summary>
        public void Load(byte[] save)
        {
            if (save == null) throw new ArgumentNullException(nameof(save));
            lock (instance) instance.Load(save);
        }

        /// <summary>Loads a save that <see cref="Load"/> refuses with <c>missing-add-on</c>. Gives what went, such as <c>actor nyx::nyx</c>.</summary>
        public IReadOnlyList<string> LoadDroppingMissing(byte[] save)
        {
            if (save == null) throw new ArgumentNullException(nameof(save));
            lock (instance) return instance.LoadDroppingMissing(save).Items.Select(item => (string)item).ToArray();
        }

        /// <summary>A hash of the whole state, equal on every host that made the same calls.</summary>
        public ulong Digest()
        {
            lock (instance) return instance.Digest();
        }

        /// <summary>Goes on under other rules, as if saved and loaded. If they cannot take the state, the old rules stay.</summary>
        public void Reload(Pack pack)
        {
            if (pack == null) throw new ArgumentNullException(nameof(pack));
            lock (instance)
            {
                instance.Reload(pack);
                Pack = pack;
            }
        }

        /// <summary>Plays one line of a script or recording, and gives its answer as JSON.</summary>
        public string Play(string line)
        {
            if (line == null) throw new ArgumentNullException(nameof(line));
            lock (instance) return instance.Play(line);
        }

        /// <summary>Frees its memory now. Later calls throw <see cref="ObjectDisposedException"/>.</summary>
        public void Dispose()
        {
            lock (instance) instance.Dispose();
        }

        /// <summary>An empty buffer gets the exact length, and one that has been outgrown gets room to spare.</summary>
        internal static void MakeRoom(ref double[] reply, int count)
        {
            if (reply == null || reply.Length < count) reply = new double[Math.Max(count, 2 * (reply?.Length ?? 0))];
        }

        private Value Call(Fields call)
        {
            try
            {
                lock (instance) return instance.Call(call);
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
