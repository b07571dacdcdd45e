// As much of Unity's interface as the component uses, written from its manual. It is not Unity.
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Object { }

    public class MonoBehaviour : Object { }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string menuName) { }
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class MinAttribute : Attribute
    {
        public MinAttribute(float min) { }
    }

    public static class Time
    {
        public static float deltaTime { get; set; }
    }

    public static class Debug
    {
        /// <summary>Only the mock has these.</summary>
        public static readonly List<object> Said = new List<object>();
        public static readonly List<Exception> Logged = new List<Exception>();

        public static void Log(object message) => Said.Add(message);

        public static void LogException(Exception exception, Object context) => Logged.Add(exception);
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction();

    public class UnityEvent
    {
        private UnityAction listeners;

        public void AddListener(UnityAction call) => listeners += call;

        public void Invoke() => listeners?.Invoke();
    }
}
