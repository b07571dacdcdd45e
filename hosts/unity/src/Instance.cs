using System;

namespace Tagalong
{
    /// <summary>What a <see cref="World"/> plays on: here, the translated module. The world makes the calls take turns.</summary>
    internal sealed class Instance : IDisposable
    {
        private Pack pack;
        private Guest guest;

        // The module's state cannot be trusted after a trap, nor after anything else that cut a call short.
        private bool isLost;

        internal Instance(Pack pack, ulong seed)
        {
            this.pack = pack;
            guest = new Guest(pack.Instantiate());
            try
            {
                Guarded(playing => playing.Start(seed));
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        public void Dispose()
        {
            guest?.Dispose();
            guest = null;
        }

        /// <summary>An export's bindings know every member.</summary>
        internal static string UnknownMember(int number) => null;

        internal Value Call(Fields call) => Guarded(Script.Read(call));

        internal string Play(string line) => Guarded(Script.Read(line)).ToString();

        internal int Run(double[] calls, int count, ref double[] reply)
        {
            // This is Guarded, without the delegate that it would allocate.
            Enter();
            try
            {
                var length = guest.Run(calls, count, ref reply);
                isLost = false;
                return length;
            }
            catch (TagalongException error)
            {
                isLost = error.Code == "bad-component";
                throw;
            }
            catch (ArithmeticException error)
            {
                throw Machine.Trap(error.Message);
            }
        }

        internal int RunAs(byte[] description, double[] calls, int count, ref double[] reply)
        {
            // A description starts with the hash of its pack.
            var hash = pack.Manifest.Hash;
            for (var index = 0; index < hash.Length; index++)
            {
                if (index >= description.Length || description[index] != hash[index])
                    throw new TagalongException("wrong-pack", "an exported pack plays only the bindings that were exported with it");
            }
            return Run(calls, count, ref reply);
        }

        internal byte[] Save() => Guarded(playing => playing.Save());

        internal void Load(byte[] save) => Guarded(playing => playing.Load(save));

        internal Value LoadDroppingMissing(byte[] save) => Guarded(playing => playing.LoadDroppingMissing(save));

        internal ulong Digest() => Guarded(playing => playing.Digest());

        /// <summary>The rules are the same, so only the options can change.</summary>
        internal void Reload(Pack next)
        {
            using (var successor = new Instance(next, 0))
            {
                successor.Load(Save());
                if (guest.Language != "") successor.Guarded(playing => playing.SetLanguage(guest.Language));
                (guest, successor.guest) = (successor.guest, guest);
                pack = next;
            }
        }

        private T Guarded<T>(Func<Guest, T> call)
        {
            Enter();
            try
            {
                var result = call(guest);
                isLost = false;
                return result;
            }
            catch (TagalongException error)
            {
                isLost = error.Code == "bad-component";
                throw;
            }
            catch (ArithmeticException error)
            {
                throw Machine.Trap(error.Message);
            }
        }

        private void Enter()
        {
            if (guest == null) throw new ObjectDisposedException(nameof(World));
            if (isLost) throw Machine.Trap("an earlier call did not finish");
            if (!pack.AllowsAnyFloatMode && !Floats.AreStandard())
                throw new TagalongException("float-mode", "this thread flushes tiny numbers to zero or rounds another way, which would change the results");
            isLost = true;
        }
    }
}
