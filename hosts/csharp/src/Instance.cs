using System;
using System.Runtime.InteropServices;

namespace Tagalong
{
    /// <summary>
    /// What a <see cref="World"/> plays on: here, a world of libtagalong's. An exported pack has a class of the same name
    /// and members. The world makes the calls take turns.
    /// </summary>
    internal sealed class Instance : IDisposable
    {
        private readonly Native.WorldHandle handle;

        internal Instance(Pack pack, ulong seed)
        {
            handle = Native.tagalong_world_new(pack.Handle, seed);
            Native.Require(!handle.IsInvalid);
        }

        public void Dispose() => handle.Dispose();

        internal static string UnknownMember(int number) => Marshal.PtrToStringUTF8(Native.tagalong_unknown_member((UIntPtr)number));

        internal Value Call(Fields call) => Value.Parse(Play(JsonWriter.Write(call)));

        internal string Play(string line)
        {
            if (line.Contains('\0')) throw new TagalongException("bad-script-line", "this line is not JSON: it holds a zero byte");
            return Native.Text(Native.tagalong_play(handle, Native.ToCText(line)));
        }

        internal int Run(double[] calls, int count, ref double[] reply) =>
            CopyReply(Native.tagalong_run(handle, calls, (UIntPtr)count, out var length), length, ref reply);

        internal int RunAs(byte[] description, double[] calls, int count, ref double[] reply) =>
            CopyReply(Native.tagalong_run_as(handle, description, (UIntPtr)description.Length, calls, (UIntPtr)count, out var length), length, ref reply);

        internal byte[] Save()
        {
            var start = Native.Require(Native.tagalong_save(handle, out var length));
            var save = new byte[(int)length];
            Marshal.Copy(start, save, 0, save.Length);
            return save;
        }

        internal void Load(byte[] save) => Native.Require(Native.tagalong_load(handle, save, (UIntPtr)save.Length));

        internal Value LoadDroppingMissing(byte[] save) =>
            Value.Parse(Native.Text(Native.tagalong_load_dropping_missing(handle, save, (UIntPtr)save.Length)));

        internal ulong Digest()
        {
            Native.Require(Native.tagalong_digest(handle, out var digest));
            return digest;
        }

        internal void Reload(Pack pack)
        {
            // Mono's marshaller would throw this too, but keep its hold on the world, which could then never be freed.
            if (pack.Handle.IsClosed) throw new ObjectDisposedException(nameof(pack));
            Native.Require(Native.tagalong_reload(handle, pack.Handle));
        }

        private static int CopyReply(IntPtr start, UIntPtr length, ref double[] reply)
        {
            Native.Require(start);
            World.MakeRoom(ref reply, (int)length);
            Marshal.Copy(start, reply, 0, (int)length);
            return (int)length;
        }
    }
}
