"""Puts the thread in the default floating-point mode for a while.

Machine code obeys the mode that it finds, and a native library may have left the thread flushing to zero or rounding
another way. Python's own reading and printing of floats obey it too.
"""

import ctypes
import sys

if sys.platform == "win32":
    # The bits of `_controlfp` for subnormals, rounding and exceptions. The default masks every exception.
    _MODE_BITS = 0x0308_031F
    _DEFAULT_MODE = 0x0008_001F
    _control = ctypes.PyDLL("ucrtbase")._controlfp

    class DefaultFloats:
        def __enter__(self) -> None:
            self._callers = _control(0, 0)
            _control(_DEFAULT_MODE, _MODE_BITS)

        def __exit__(self, *_: object) -> None:
            _control(self._callers, _MODE_BITS)

else:
    # The interpreter is linked with the C library's mathematics. `PyDLL` keeps the GIL, which is quicker.
    _library = ctypes.PyDLL(None)
    _get_environment = _library.fegetenv
    _set_environment = _library.fesetenv

    # This is larger than any platform's `fenv_t`.
    _Environment = ctypes.c_uint64 * 16

    def _default_environment() -> ctypes.c_void_p:
        """`FE_DFL_ENV` is a variable's address on Apple's systems, Android and the BSDs, and -1 in glibc and musl."""
        for name in ("_FE_DFL_ENV", "__fe_dfl_env"):
            if hasattr(_library, name):
                return ctypes.cast(_library[name], ctypes.c_void_p)
        return ctypes.c_void_p(-1)

    _DEFAULT_ENVIRONMENT = _default_environment()

    class DefaultFloats:
        def __enter__(self) -> None:
            self._callers = _Environment()
            _get_environment(self._callers)
            _set_environment(_DEFAULT_ENVIRONMENT)

        def __exit__(self, *_: object) -> None:
            _set_environment(self._callers)
