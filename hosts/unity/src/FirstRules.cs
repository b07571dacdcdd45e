#if UNITY_2021_3_OR_NEWER
using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;
using Batch = Tagalong.Packs.First.Batch;
using Game = Tagalong.Packs.First.Game;
using GameOutcome = Tagalong.Packs.First.GameOutcome;
using Replies = Tagalong.Packs.First.Replies;

namespace Tagalong
{
    /// <summary>
    /// Holds one game. Scripts add calls to <see cref="Batch"/> during <c>Update</c>. In <c>LateUpdate</c> this makes them,
    /// lets time pass, and raises an event for each outcome.
    /// </summary>
    [AddComponentMenu("Tagalong/First Rules")]
    public sealed class FirstRules : MonoBehaviour
    {
        /// <summary>It is read when the game is first used.</summary>
        public long Seed;

        /// <summary>How fast the rules' time passes. At 0, only <c>Batch.Advance</c> moves it.</summary>
        [Min(0)]
        public float TicksPerSecond;

        /// <summary>Events to wire up in the Inspector. They are read when the game is first used.</summary>
        public Cue[] Cues = Array.Empty<Cue>();

        private readonly Dictionary<int, List<UnityEvent>> cuesById = new Dictionary<int, List<UnityEvent>>();
        private Game game;
        private double ticksOwed;

        /// <summary>Raised for each outcome, in order. The outcome is lent, and is refilled in a later frame.</summary>
        public event Action<GameOutcome> Happened;

        /// <summary>Raised after a frame's outcomes, when <see cref="Replies"/> has that frame's answers.</summary>
        public event Action<Replies> Replied;

        /// <summary>For calls that cannot wait, and for saves. The outcomes of such calls raise no event.</summary>
        public Game Game => game ?? Open();

        /// <summary>The calls to make at the end of this frame. Those that a listener adds wait for the next.</summary>
        public Batch Batch { get; } = new Batch();

        /// <summary>What the last batch gave.</summary>
        public Replies Replies { get; } = new Replies();

        /// <summary>Listens for one kind of outcome. It gives what to remove from <see cref="Happened"/> to stop.</summary>
        public Action<GameOutcome> On<T>(Action<T> listener) where T : GameOutcome
        {
            Action<GameOutcome> filter = outcome =>
            {
                if (outcome is T wanted) listener(wanted);
            };
            Happened += filter;
            return filter;
        }

        private Game Open()
        {
            var pack = new Pack();
            game = new Game(pack.CreateWorld(unchecked((ulong)Seed)));
            foreach (var cue in Cues)
            {
                try
                {
                    var id = pack.Manifest.OutcomeId(cue.Outcome);
                    if (!cuesById.ContainsKey(id)) cuesById[id] = new List<UnityEvent>();
                    cuesById[id].Add(cue.Raised);
                }
                catch (TagalongException error)
                {
                    Debug.LogException(error, this);
                }
            }
            return game;
        }

        private void LateUpdate()
        {
            ticksOwed += (double)Time.deltaTime * TicksPerSecond;
            var ticks = (long)ticksOwed;
            ticksOwed -= ticks;
            if (ticks > 0) Batch.Advance(ticks);
            if (Batch.Count == 0) return;
            try
            {
                Game.RunFrame(Batch, Replies);
            }
            finally
            {
                Batch.Clear();
            }
            if (Replies.Errors.Count > 0)
            {
                foreach (var error in Replies.Errors.Values) Debug.LogException(error, this);
            }
            foreach (var outcome in Replies.Outcomes) Raise(outcome);
            Replied?.Invoke(Replies);
        }

        private void Raise(GameOutcome outcome)
        {
            // The rules have already moved on, so a listener that throws must not cost the game the outcomes that follow.
            try
            {
                Happened?.Invoke(outcome);
                if (!cuesById.TryGetValue(outcome._id, out var cues)) return;
                foreach (var cue in cues) cue.Invoke();
            }
            catch (Exception error)
            {
                Debug.LogException(error, this);
            }
        }

        private void OnDestroy() => game?.World.Dispose();

        /// <summary>An event for an outcome.</summary>
        [Serializable]
        public sealed class Cue
        {
            /// <summary>Its name, as the rules spell it.</summary>
            public string Outcome = "";

            /// <summary>What to do when it comes.</summary>
            public UnityEvent Raised = new UnityEvent();
        }
    }
}
#endif
