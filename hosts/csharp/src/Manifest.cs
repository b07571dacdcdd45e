using System;
using System.Collections.Generic;
using System.Linq;

namespace Tagalong
{
    /// <summary>What a pack tells its host about itself. An item's position in its list is its id in the packed interface.</summary>
    public sealed class Manifest
    {
        internal Manifest(Value all)
        {
            All = all;
            Hash = (string)all["hash"];
            Languages = all.Fields.TryGetValue("languages", out var tags) ? tags.Items.Select(tag => (string)tag).ToArray() : Array.Empty<string>();
        }

        /// <summary>The whole manifest, with every type and doc.</summary>
        public Value All { get; }

        /// <summary>The name on the <c>pack</c> line.</summary>
        public string Name => (string)All["name"];

        /// <summary>The version on the <c>pack</c> line.</summary>
        public string Version => (string)All["version"];

        /// <summary>Changes when a name, id or type does; edits to rules and docs leave it alone.</summary>
        public string Hash { get; }

        /// <summary>The tags that <see cref="World.SetLanguage"/> takes, the source's first. Empty if the pack has no <c>language</c> line.</summary>
        public IReadOnlyList<string> Languages { get; }

        /// <summary>The packed id of an event or action.</summary>
        public int EventId(string name) => Id("events", "event", name);

        /// <summary>The packed id of an outcome.</summary>
        public int OutcomeId(string name) => Id("outcomes", "outcome", name);

        /// <summary>The packed id of a query.</summary>
        public int QueryId(string name) => Id("queries", "query", name);

        /// <summary>The packed id of a declared actor.</summary>
        public int ActorId(string name) => Id("actors", "actor", name);

        private int Id(string list, string kind, string name)
        {
            var items = All[list].Items;
            for (var id = 0; id < items.Count; id++)
            {
                if ((string)items[id]["name"] == name) return id;
            }
            throw new TagalongException("unknown-" + kind, $"there is no {kind} called `{name}`");
        }
    }
}
