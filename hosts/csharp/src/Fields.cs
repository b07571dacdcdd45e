using System;
using System.Collections;
using System.Collections.Generic;

namespace Tagalong
{
    /// <summary>Named values in the order given: a call's arguments, or a record. <c>new Fields { ["who"] = "mira" }</c></summary>
    public sealed class Fields : IReadOnlyCollection<KeyValuePair<string, Value>>
    {
        private readonly List<KeyValuePair<string, Value>> entries = new List<KeyValuePair<string, Value>>();

        /// <summary>How many there are.</summary>
        public int Count => entries.Count;

        /// <summary>Reading one that is absent throws <see cref="KeyNotFoundException"/>.</summary>
        public Value this[string name]
        {
            get
            {
                if (TryGetValue(name, out var value)) return value;
                throw new KeyNotFoundException($"there is no field called `{name}`");
            }
            set
            {
                if (name == null) throw new ArgumentNullException(nameof(name));
                var entry = new KeyValuePair<string, Value>(name, value);
                var index = IndexOf(name);
                if (index < 0) entries.Add(entry);
                else entries[index] = entry;
            }
        }

        /// <summary>Reads one, if it is there.</summary>
        public bool TryGetValue(string name, out Value value)
        {
            var index = IndexOf(name);
            value = index < 0 ? Value.None : entries[index].Value;
            return index >= 0;
        }

        /// <inheritdoc/>
        public IEnumerator<KeyValuePair<string, Value>> GetEnumerator() => entries.GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>As JSON.</summary>
        public override string ToString() => JsonWriter.Write(this);

        private int IndexOf(string name)
        {
            for (var index = 0; index < entries.Count; index++)
            {
                if (entries[index].Key == name) return index;
            }
            return -1;
        }
    }
}
