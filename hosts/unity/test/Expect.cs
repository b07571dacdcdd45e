using System;

internal static class Expect
{
    internal static void Equal<T>(T expected, T found)
    {
        if (!Equals(expected, found)) throw new InvalidOperationException($"expected {expected}, found {found}");
    }

    internal static T Throws<T>(Action call) where T : Exception
    {
        try
        {
            call();
        }
        catch (T error)
        {
            return error;
        }
        throw new InvalidOperationException($"expected {typeof(T).Name}");
    }
}
