using System;
using System.Collections.Generic;

namespace Tagalong
{
    /// <summary>The functions of pack.wit, with C#'s values. One that fails throws the pack's error.</summary>
    internal sealed class Guest : IDisposable
    {
        private const int LargestSaveBytes = 256 << 20;
        private const int ShortCalls = 6;
        private readonly Machine machine;
        private readonly Canonical abi;

        internal Guest(Machine machine)
        {
            this.machine = machine;
            abi = new Canonical(machine);
        }

        /// <summary>The tag that was last chosen.</summary>
        internal string Language { get; private set; } = "";

        public void Dispose() => machine.Dispose();

        internal string Manifest()
        {
            var result = machine.GameManifest();
            var json = abi.Text(abi.Read<Slice>(result));
            machine.PostGameManifest(result);
            return json;
        }

        internal Value Start(ulong seed) => Finish(machine.GameStart(unchecked((long)seed)), NoOutcomes, machine.PostGameStart);

        internal byte[] Save()
        {
            var result = machine.GameSave();
            var save = abi.Bytes(abi.Read<Slice>(result));
            machine.PostGameSave(result);
            return save;
        }

        internal Value Load(byte[] save)
        {
            var bytes = PutSave(save);
            return Finish(machine.GameLoad(bytes.Address, bytes.Length), NoOutcomes, machine.PostGameLoad);
        }

        internal Value LoadDroppingMissing(byte[] save)
        {
            var bytes = PutSave(save);
            return Finish(machine.GameLoadDroppingMissing(bytes.Address, bytes.Length), abi.Texts, machine.PostGameLoadDroppingMissing);
        }

        internal ulong Digest() => unchecked((ulong)machine.GameDigest());

        internal Value Send(string name, Fields args) =>
            Finish(CallWith(machine.NamedSend, abi.PutText(name), abi.PutFields(args)), abi.Outcomes, machine.PostNamedSend);

        internal Value Preview(string name, Fields args) =>
            Finish(CallWith(machine.NamedPreview, abi.PutText(name), abi.PutFields(args)), abi.Outcomes, machine.PostNamedPreview);

        internal Value Query(string name, Fields args) =>
            Finish(CallWith(machine.NamedQuery, abi.PutText(name), abi.PutFields(args)), abi.Answer, machine.PostNamedQuery);

        internal Value Advance(long ticks) => Finish(machine.NamedAdvance(ticks), abi.Outcomes, machine.PostNamedAdvance);

        internal Value SetLanguage(string tag)
        {
            Query("language.choose", new Fields { ["tag"] = tag });
            Language = tag;
            return Value.List();
        }

        internal Value Get(string name, string actor, IReadOnlyList<Value> key)
        {
            Slice what = abi.PutText(name), whose = abi.PutText(actor), keys = abi.PutKeys(key);
            var result = machine.NamedGet(what.Address, what.Length, IsSome(actor), whose.Address, whose.Length, keys.Address, keys.Length);
            return Finish(result, abi.Answer, machine.PostNamedGet);
        }

        internal Value Set(string name, string actor, IReadOnlyList<Value> key, Value value)
        {
            Slice what = abi.PutText(name), whose = abi.PutText(actor), keys = abi.PutKeys(key), fields = abi.PutFields(new Fields { [""] = value });
            var result = machine.NamedSet(
                what.Address, what.Length, IsSome(actor), whose.Address, whose.Length, keys.Address, keys.Length, fields.Address, fields.Length);
            return Finish(result, abi.Outcomes, machine.PostNamedSet);
        }

        internal Value Spawn(string name, string like, Fields stats, IReadOnlyList<string> tags)
        {
            Slice who = abi.PutText(name), model = abi.PutText(like), fields = abi.PutFields(stats), names = abi.PutTexts(tags);
            var result = machine.NamedSpawn(
                who.Address, who.Length, IsSome(like), model.Address, model.Length, fields.Address, fields.Length, names.Address, names.Length);
            return Finish(result, abi.Outcomes, machine.PostNamedSpawn);
        }

        internal Value Despawn(string actor)
        {
            var who = abi.PutText(actor);
            return Finish(machine.NamedDespawn(who.Address, who.Length), abi.Outcomes, machine.PostNamedDespawn);
        }

        internal Value Tag(string tag, string actor) =>
            Finish(CallWith(machine.NamedTag, abi.PutText(tag), abi.PutText(actor)), abi.Outcomes, machine.PostNamedTag);

        internal Value Untag(string tag, string actor) =>
            Finish(CallWith(machine.NamedUntag, abi.PutText(tag), abi.PutText(actor)), abi.Outcomes, machine.PostNamedUntag);

        internal Value Actors(string tag)
        {
            var name = abi.PutText(tag);
            return Finish(machine.NamedActors(IsSome(tag), name.Address, name.Length), abi.Texts, machine.PostNamedActors);
        }

        /// <summary>Makes packed calls, and gives the length of their reply.</summary>
        internal int Run(double[] calls, int count, ref double[] reply)
        {
            int result;
            if (count <= ShortCalls)
            {
                double At(int index) => index < count ? calls[index] : 0;
                result = machine.PackedRunShort(count, At(0), At(1), At(2), At(3), At(4), At(5));
            }
            else
            {
                result = machine.PackedRun(abi.PutNumbers(calls, count).Address, count);
            }
            var error = abi.Error(result);
            if (error != null) throw error;
            return abi.Numbers(abi.Payload(result), ref reply);
        }

        private static int IsSome(string option) => option == null ? 0 : 1;

        private static Value NoOutcomes(Slice unused) => Value.List();

        private static int CallWith(Func<int, int, int, int, int> function, Slice first, Slice second) =>
            function(first.Address, first.Length, second.Address, second.Length);

        private Slice PutSave(byte[] save) =>
            save.Length <= LargestSaveBytes ? abi.PutBytes(save) : throw new TagalongException("limit", "the save is larger than 256 MiB");

        /// <summary>Reads a <c>result</c>, and frees it.</summary>
        private Value Finish(int result, Func<Slice, Value> read, Action<int> free)
        {
            var error = abi.Error(result);
            var value = error == null ? read(abi.Payload(result)) : Value.None;
            free(result);
            if (error != null) throw error;
            return value;
        }
    }
}
