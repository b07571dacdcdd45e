using System;
using System.Collections.Generic;

namespace Tagalong
{
    /// <summary>What a <see cref="Value"/> holds.</summary>
    public enum ValueKind
    {
        /// <summary>An optional that is empty.</summary>
        None,
        /// <summary>True or false.</summary>
        Bool,
        /// <summary>An <c>int</c> or a <c>number</c>. A double holds both exactly.</summary>
        Number,
        /// <summary>Text, or the name of an actor or enum member.</summary>
        Text,
        /// <summary>See <see cref="Value.Items"/>.</summary>
        List,
        /// <summary>See <see cref="Value.Fields"/>.</summary>
        Record,
    }

    /// <summary>
    /// Any value of the rules. C#'s own values convert to it, and a cast reads it: <c>(int)outcome["delta"]</c>.
    /// A cast to the wrong type throws <see cref="InvalidCastException"/>.
    /// </summary>
    public struct Value
    {
        private readonly double number;
        private readonly object contents;

        private Value(ValueKind kind, double number, object contents)
        {
            Kind = kind;
            this.number = number;
            this.contents = contents;
        }

        /// <summary>The rules' <c>none</c>.</summary>
        public static Value None => default(Value);

        /// <summary>What it holds.</summary>
        public ValueKind Kind { get; }

        /// <summary>Whether it is <c>none</c>.</summary>
        public bool IsNone => Kind == ValueKind.None;

        /// <summary>A list's items.</summary>
        public IReadOnlyList<Value> Items => (IReadOnlyList<Value>)Expect(ValueKind.List).contents;

        /// <summary>A record's fields.</summary>
        public Fields Fields => (Fields)Expect(ValueKind.Record).contents;

        /// <summary>An item of a list.</summary>
        public Value this[int index] => Items[index];

        /// <summary>A field of a record.</summary>
        public Value this[string field] => Fields[field];

        /// <summary>A <c>bool</c>.</summary>
        public static implicit operator Value(bool flag) => new Value(ValueKind.Bool, flag ? 1 : 0, null);

        /// <summary>An <c>int</c> or a <c>number</c>.</summary>
        public static implicit operator Value(double number) => new Value(ValueKind.Number, number, null);

        /// <summary>Text, an actor or an enum member. Null is <c>none</c>.</summary>
        public static implicit operator Value(string text) => Holding(ValueKind.Text, text);

        /// <summary>A list. Null is <c>none</c>.</summary>
        public static implicit operator Value(Value[] items) => Holding(ValueKind.List, items);

        /// <summary>A record. Null is <c>none</c>.</summary>
        public static implicit operator Value(Fields fields) => Holding(ValueKind.Record, fields);

        /// <summary>Reads a <c>bool</c>.</summary>
        public static explicit operator bool(Value value) => value.Expect(ValueKind.Bool).number != 0;

        /// <summary>Reads a <c>number</c> or an <c>int</c>.</summary>
        public static explicit operator double(Value value) => value.Expect(ValueKind.Number).number;

        /// <summary>Reads a <c>number</c> or an <c>int</c>, rounded to the nearest float.</summary>
        public static explicit operator float(Value value) => (float)(double)value;

        /// <summary>Reads a whole number.</summary>
        public static explicit operator long(Value value)
        {
            var whole = (double)value;
            if (whole != Math.Floor(whole)) throw new InvalidCastException($"{value} is not a whole number");
            return checked((long)whole);
        }

        /// <summary>Reads a whole number, or throws <see cref="OverflowException"/> if it needs a <c>long</c>.</summary>
        public static explicit operator int(Value value) => checked((int)(long)value);

        /// <summary>Reads text, an actor or an enum member. <c>none</c> is null.</summary>
        public static explicit operator string(Value value) => value.IsNone ? null : (string)value.Expect(ValueKind.Text).contents;

        /// <summary>A list of these items.</summary>
        public static Value List(params Value[] items) => items;

        /// <summary>Reads JSON, or throws <see cref="FormatException"/>.</summary>
        public static Value Parse(string json) => JsonReader.Read(json ?? throw new ArgumentNullException(nameof(json)));

        /// <summary>As JSON, alike in every culture.</summary>
        public string ToJson() => JsonWriter.Write(this);

        /// <summary>Text as it is, and anything else as JSON.</summary>
        public override string ToString() => contents as string ?? (Kind == ValueKind.Number ? Numbers.Format(number) : ToJson());

        private static Value Holding(ValueKind kind, object contents) => contents == null ? None : new Value(kind, 0, contents);

        private Value Expect(ValueKind kind) => Kind == kind ? this : throw new InvalidCastException($"the value is {Kind}, not {kind}");
    }
}
