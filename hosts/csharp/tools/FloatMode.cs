using System.Runtime.InteropServices;

/// <summary>Switches the thread's floating-point mode, under <c>hosts/c/tools/with-modes</c>. A null name does nothing.</summary>
internal static class FloatMode
{
    internal static void Enter(string name)
    {
        if (name != null) enter_float_mode(name);
    }

    /// <summary>Ends the process unless the thread is still in that mode.</summary>
    internal static void Leave(string name)
    {
        if (name != null) leave_float_mode(name);
    }

    [DllImport("modes")]
    private static extern void enter_float_mode(string name);

    [DllImport("modes")]
    private static extern void leave_float_mode(string name);
}
