using System;
using System.Runtime.InteropServices;

namespace Tagalong
{
    /// <summary>A WebAssembly instance's memory. The pack's translated code, <c>Module</c>, derives from this.</summary>
    internal abstract unsafe partial class Machine : IDisposable
    {
        private const int PageBytes = 1 << 16;

        // The memory is outside the collector's heap, so that it is never scanned and needs no pinning.
        protected byte* memory;
        protected uint size;
        private readonly int limit;
        private readonly byte[] piece = new byte[4096];
        private long capacity;

        protected Machine(int pages, int memoryLimitBytes)
        {
            limit = memoryLimitBytes;
            if (Grow(pages) < 0) throw Trap($"it needs {(long)pages * PageBytes} bytes of memory to start");
        }

        ~Machine() => Free();

        public void Dispose()
        {
            Free();
            GC.SuppressFinalize(this);
        }

        /// <summary>A range of the memory. It may move when the module next runs.</summary>
        internal byte* At(int address, long length)
        {
            if (length < 0 || (uint)address + length > size) throw Trap("out of bounds memory access");
            return memory + (uint)address;
        }

        protected internal static Exception Trap(string why) => new TagalongException("bad-component", "the component failed: " + why);

        /// <summary>Gives how many pages there were, or -1 if there is no room for the new ones.</summary>
        protected int Grow(int pages)
        {
            var before = size;
            var wanted = before + (long)(uint)pages * PageBytes;
            if (wanted > limit) return -1;
            if (wanted > capacity && !Reserve(Math.Min(Math.Max(wanted, 2 * capacity), limit)) && !Reserve(wanted)) return -1;
            size = (uint)wanted;
            Fill((int)before, 0, (int)(size - before));
            return (int)(before / PageBytes);
        }

        protected void Place(int address, string base64)
        {
            var bytes = Convert.FromBase64String(base64);
            Marshal.Copy(bytes, 0, (IntPtr)At(address, bytes.Length), bytes.Length);
        }

        /// <summary>Mono's MemoryCopy garbles ranges that overlap, so those go through a buffer, a piece at a time.</summary>
        protected internal void Copy(int to, int from, int length)
        {
            byte* source = At(from, length), target = At(to, length);
            if (Math.Abs(to - from) >= length)
            {
                Buffer.MemoryCopy(source, target, length, length);
                return;
            }
            fixed (byte* held = piece)
            {
                for (var left = length; left > 0; left -= piece.Length)
                {
                    var count = Math.Min(left, piece.Length);
                    var offset = to < from ? length - left : left - count;
                    Buffer.MemoryCopy(source + offset, held, count, count);
                    Buffer.MemoryCopy(held, target + offset, count, count);
                }
            }
        }

        protected void Fill(int to, int value, int length) => new Span<byte>(At(to, length), length).Fill(unchecked((byte)value));

        private bool Reserve(long bytes)
        {
            try
            {
                memory = (byte*)(memory == null ? Marshal.AllocHGlobal((IntPtr)bytes) : Marshal.ReAllocHGlobal((IntPtr)memory, (IntPtr)bytes));
            }
            catch (OutOfMemoryException)
            {
                return false;
            }
            capacity = bytes;
            return true;
        }

        private void Free()
        {
            Marshal.FreeHGlobal((IntPtr)memory);
            memory = null;
            size = 0;
        }
    }
}
