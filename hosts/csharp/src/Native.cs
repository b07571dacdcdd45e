using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Tagalong
{
    /// <summary>The functions of <c>tagalong.h</c>.</summary>
    internal static class Native
    {
        private const string Library = "tagalong";
        private const CallingConvention C = CallingConvention.Cdecl;
        private static readonly UTF8Encoding StrictUtf8 = new UTF8Encoding(false, true);

        [StructLayout(LayoutKind.Sequential)]
        internal struct Options
        {
            internal UIntPtr MemoryBytes;
            internal uint TimeMilliseconds;
            internal uint NoJit;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Bytes
        {
            internal IntPtr Start;
            internal UIntPtr Length;
        }

        internal sealed class PackHandle : SafeHandle
        {
            public PackHandle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                tagalong_pack_free(handle);
                return true;
            }
        }

        internal sealed class WorldHandle : SafeHandle
        {
            public WorldHandle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                tagalong_world_free(handle);
                return true;
            }
        }

        /// <summary>Throws this thread's last failure, unless the call worked.</summary>
        internal static void Require(bool worked)
        {
            if (!worked) throw new TagalongException(Text(tagalong_error_code()), Text(tagalong_error_message()));
        }

        internal static IntPtr Require(IntPtr result)
        {
            Require(result != IntPtr.Zero);
            return result;
        }

        internal static string Text(IntPtr text) => Marshal.PtrToStringUTF8(Require(text));

        internal static byte[] ToCText(string text)
        {
            try
            {
                return StrictUtf8.GetBytes(text + "\0");
            }
            catch (EncoderFallbackException)
            {
                throw TagalongException.BadArgument("the text holds half of a surrogate pair");
            }
        }

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tagalong_version();

        [DllImport(Library, CallingConvention = C)]
        private static extern IntPtr tagalong_error_code();

        [DllImport(Library, CallingConvention = C)]
        private static extern IntPtr tagalong_error_message();

        [DllImport(Library, CallingConvention = C)]
        internal static extern PackHandle tagalong_pack_new(byte[] component, UIntPtr length, ref Options options);

        [DllImport(Library, CallingConvention = C)]
        internal static extern PackHandle tagalong_link(byte[] game, UIntPtr length, Bytes[] addOns, UIntPtr count, ref Options options);

        [DllImport(Library, CallingConvention = C)]
        private static extern void tagalong_pack_free(IntPtr pack);

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tagalong_pack_manifest(PackHandle pack);

        [DllImport(Library, CallingConvention = C)]
        internal static extern WorldHandle tagalong_world_new(PackHandle pack, ulong seed);

        [DllImport(Library, CallingConvention = C)]
        private static extern void tagalong_world_free(IntPtr world);

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tagalong_play(WorldHandle world, byte[] call);

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tagalong_run(WorldHandle world, double[] calls, UIntPtr count, out UIntPtr replyCount);

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tagalong_run_as(
            WorldHandle world, byte[] description, UIntPtr length, double[] calls, UIntPtr count, out UIntPtr replyCount);

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tagalong_unknown_member(UIntPtr number);

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tagalong_load_dropping_missing(WorldHandle world, byte[] save, UIntPtr length);

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tagalong_save(WorldHandle world, out UIntPtr length);

        // C's bool is one byte, where the marshaller would read four.
        [DllImport(Library, CallingConvention = C)]
        [return: MarshalAs(UnmanagedType.I1)]
        internal static extern bool tagalong_set_cache(byte[] folder);

        [DllImport(Library, CallingConvention = C)]
        [return: MarshalAs(UnmanagedType.I1)]
        internal static extern bool tagalong_load(WorldHandle world, byte[] save, UIntPtr length);

        [DllImport(Library, CallingConvention = C)]
        [return: MarshalAs(UnmanagedType.I1)]
        internal static extern bool tagalong_digest(WorldHandle world, out ulong digest);

        [DllImport(Library, CallingConvention = C)]
        [return: MarshalAs(UnmanagedType.I1)]
        internal static extern bool tagalong_reload(WorldHandle world, PackHandle pack);
    }
}
