"""From C to a binary: compiling, linking, and remembering what was built."""

# What cffi calls every Python module that it builds.
NATIVE_MODULE = "_schemeopt_native"
