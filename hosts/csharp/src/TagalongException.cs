using System;

namespace Tagalong
{
    /// <summary>Why a call failed. Unless the code is <c>bad-component</c>, the world is as it was and the next call works.</summary>
    public class TagalongException : Exception
    {
        /// <summary>Makes a failure with a stable code and a message for people.</summary>
        public TagalongException(string code, string message) : base(message)
        {
            Code = code;
        }

        /// <summary>Stable and readable, such as <c>unknown-actor</c> or <c>overflow</c>.</summary>
        public string Code { get; }

        internal static TagalongException BadArgument(string message) => new TagalongException("bad-argument", message);
    }
}
