namespace Tagalong
{
    /// <summary>Something that the rules tell the game.</summary>
    public sealed class Outcome
    {
        internal Outcome(Value outcome)
        {
            Name = (string)outcome["name"];
            Args = outcome["args"].Fields;
        }

        /// <summary>As the rules spell it.</summary>
        public string Name { get; }

        /// <summary>Its fields, in the order declared.</summary>
        public Fields Args { get; }

        /// <summary>One of its fields.</summary>
        public Value this[string field] => Args[field];

        /// <summary>Its name, then its fields as JSON.</summary>
        public override string ToString() => Name + " " + Args;
    }
}
