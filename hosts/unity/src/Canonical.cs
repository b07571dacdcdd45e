using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Tagalong
{
    using Field = KeyValuePair<string, Value>;

    /// <summary>A string or a list in the module's memory.</summary>
    internal struct Slice
    {
        internal int Address, Length;
    }

    /// <summary>
    /// Writes and reads the types of pack.wit in the module's memory, as the canonical ABI lays them out on a little-endian
    /// machine. The call that is given a slice frees it.
    /// </summary>
    internal sealed unsafe class Canonical
    {
        private const int SliceBytes = 8, ValueBytes = 16, FieldBytes = SliceBytes + ValueBytes, OutcomeBytes = 2 * SliceBytes;
        private const int PayloadOffset = 8;
        private const double LargestInt = 9007199254740991;
        private readonly Machine machine;

        internal Canonical(Machine machine)
        {
            this.machine = machine;
        }

        private enum Case : byte { Nothing, Boolean, Integer, Number, Text, Items, Fields }

        internal Slice PutBytes(byte[] bytes)
        {
            var slice = Allocate(bytes.Length, 1, 1);
            Marshal.Copy(bytes, 0, (IntPtr)machine.At(slice.Address, bytes.Length), bytes.Length);
            return slice;
        }

        internal Slice PutNumbers(double[] numbers, int count)
        {
            var slice = Allocate(count, sizeof(double), sizeof(double));
            Marshal.Copy(numbers, 0, (IntPtr)machine.At(slice.Address, (long)count * sizeof(double)), count);
            return slice;
        }

        /// <summary>Null is an empty text.</summary>
        internal Slice PutText(string text) => PutBytes(Encoding.UTF8.GetBytes(text ?? ""));

        internal Slice PutTexts(IReadOnlyList<string> texts)
        {
            var slice = Allocate(texts.Count, SliceBytes, sizeof(int));
            for (var index = 0; index < texts.Count; index++) Write(slice.Address + index * SliceBytes, PutText(texts[index]));
            return slice;
        }

        internal Slice PutKeys(IReadOnlyList<Value> keys)
        {
            var slice = Allocate(keys.Count, ValueBytes, sizeof(long));
            for (var index = 0; index < keys.Count; index++) WriteHead(slice.Address + index * ValueBytes, keys[index]);
            return slice;
        }

        internal Slice PutFields(Fields fields)
        {
            var flat = new List<Field>();
            foreach (var field in fields) Flatten(field, flat);
            var slice = Allocate(flat.Count, FieldBytes, sizeof(long));
            for (var index = 0; index < flat.Count; index++)
            {
                var address = slice.Address + index * FieldBytes;
                Write(address, PutText(flat[index].Key));
                WriteHead(address + SliceBytes, flat[index].Value);
            }
            return slice;
        }

        /// <summary>The error that a <c>result</c> holds, or null.</summary>
        internal TagalongException Error(int result) =>
            Read<byte>(result) == 0 ? null : new TagalongException(Text(Payload(result)), Text(Read<Slice>(result + sizeof(int) + SliceBytes)));

        /// <summary>The list that a <c>result</c> holds.</summary>
        internal Slice Payload(int result) => Read<Slice>(result + sizeof(int));

        internal T Read<T>(int address) where T : unmanaged => *(T*)machine.At(address, sizeof(T));

        internal byte[] Bytes(Slice slice) => new Span<byte>(machine.At(slice.Address, slice.Length), slice.Length).ToArray();

        internal int Numbers(Slice slice, ref double[] into)
        {
            var start = machine.At(slice.Address, (long)slice.Length * sizeof(double));
            World.MakeRoom(ref into, slice.Length);
            Marshal.Copy((IntPtr)start, into, 0, slice.Length);
            return slice.Length;
        }

        internal string Text(Slice slice) => Encoding.UTF8.GetString(machine.At(slice.Address, slice.Length), slice.Length);

        internal Value Texts(Slice slice) => Each(slice, SliceBytes, address => Text(Read<Slice>(address)));

        internal Value Outcomes(Slice slice) =>
            Each(slice, OutcomeBytes, address => new Fields { ["name"] = Text(Read<Slice>(address)), ["args"] = Record(Read<Slice>(address + SliceBytes)) });

        /// <summary>The first of a list of fields.</summary>
        internal Value Answer(Slice slice) => Record(slice).First().Value;

        /// <summary>The contents of a list or record follow it, depth first.</summary>
        private static void Flatten(Field field, List<Field> flat)
        {
            flat.Add(field);
            if (field.Value.Kind == ValueKind.List)
            {
                foreach (var item in field.Value.Items) Flatten(new Field("", item), flat);
            }
            if (field.Value.Kind == ValueKind.Record)
            {
                foreach (var inner in field.Value.Fields) Flatten(inner, flat);
            }
        }

        private static Value[] Each(Slice slice, int itemBytes, Func<int, Value> read)
        {
            var items = new Value[slice.Length];
            for (var index = 0; index < items.Length; index++) items[index] = read(slice.Address + index * itemBytes);
            return items;
        }

        private Slice Allocate(int count, int itemBytes, int alignment) =>
            new Slice { Address = count == 0 ? alignment : machine.CabiRealloc(0, 0, alignment, checked(count * itemBytes)), Length = count };

        private void Write<T>(int address, T value) where T : unmanaged => *(T*)machine.At(address, sizeof(T)) = value;

        private void WriteCase<T>(int address, Case kind, T payload) where T : unmanaged
        {
            Write(address, (byte)kind);
            Write(address + PayloadOffset, payload);
        }

        /// <summary>Writes a value, without the contents of a list or record.</summary>
        private void WriteHead(int address, Value value)
        {
            switch (value.Kind)
            {
                case ValueKind.None:
                    Write(address, (byte)Case.Nothing);
                    break;
                case ValueKind.Bool:
                    WriteCase(address, Case.Boolean, (bool)value ? 1 : 0);
                    break;
                case ValueKind.Number:
                    var number = (double)value;
                    if (Math.Abs(number) <= LargestInt + 1 && number == Math.Floor(number)) WriteCase(address, Case.Integer, (long)number);
                    else WriteCase(address, Case.Number, number);
                    break;
                case ValueKind.Text:
                    WriteCase(address, Case.Text, PutText((string)value));
                    break;
                case ValueKind.List:
                    WriteCase(address, Case.Items, value.Items.Count);
                    break;
                case ValueKind.Record:
                    WriteCase(address, Case.Fields, value.Fields.Count);
                    break;
            }
        }

        private Fields Record(Slice slice)
        {
            var fields = new Fields();
            for (var address = slice.Address; address < slice.Address + slice.Length * FieldBytes;) ReadField(ref address, fields);
            return fields;
        }

        private void ReadField(ref int address, Fields into)
        {
            var name = Text(Read<Slice>(address));
            into[name] = ReadValue(ref address);
        }

        /// <summary>Reads the value of the field at an address, and moves that past the field and its contents.</summary>
        private Value ReadValue(ref int address)
        {
            var kind = (Case)Read<byte>(address + SliceBytes);
            var payload = address + SliceBytes + PayloadOffset;
            address += FieldBytes;
            switch (kind)
            {
                case Case.Nothing: return Value.None;
                case Case.Boolean: return Read<byte>(payload) != 0;
                case Case.Integer: return Read<long>(payload);
                case Case.Number: return WithoutNegativeZero(Read<double>(payload));
                case Case.Text: return Text(Read<Slice>(payload));
                case Case.Items:
                    var items = new Value[Read<int>(payload)];
                    for (var index = 0; index < items.Length; index++) items[index] = ReadValue(ref address);
                    return items;
                case Case.Fields:
                    var fields = new Fields();
                    for (var left = Read<int>(payload); left > 0; left--) ReadField(ref address, fields);
                    return fields;
                default: throw Machine.Trap("it returned a malformed value");
            }
        }

        /// <summary>By name, every host gives -0 as 0.</summary>
        private static double WithoutNegativeZero(double number) => BitConverter.DoubleToInt64Bits(number) == long.MinValue ? 0 : number;
    }
}
