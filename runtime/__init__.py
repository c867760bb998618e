"""The runtime: the C that every compiled program is linked with, and the Scheme libraries.

The C folders are layers. A file uses only its own folder and those listed before it:

    platform/   what depends on the system, the processor or the C compiler
    heap/       values and their layout, the machine's state, allocation and the collector
    control/    calls, the Scheme stack and continuations
    numbers/    the numeric tower
    data/       lists, vectors, records, equivalence and hashing
    text/       characters, strings, symbols, UTF-8 and Unicode
    io/         ports, files, the process, and in subfolders the reader and the printer
    error/      error objects, backtraces, and the report of an uncaught condition
    foreign/    calling the C that a program declares; only such a program links it
    include/    the two headers that generated C includes, which only gather those of the layers
    host/       the ways in: main.c for an executable, and python/ for a module; and the
                sampler in profile/, which only `schemeopt profile` links

There is one exception. Anything can fail, and failing makes strings and prints them, so heap/fail.h
declares the few functions by which a low layer gives up. None of them returns. Beyond that, a
layer reaches a higher one only through a function pointer that it was given, such as a host's hook.

Each header belongs to the folder that defines its functions, and is included by its path from here.
Read heap/value.h, heap/heap.h and control/compiled.h first. A *helper* is a C function of the
runtime that compiled code calls; the row of a primitive in schemeopt/primitives/ names its helper.

A port starts in platform/. Elsewhere the C assumes only GNU C, a little-endian 64-bit processor,
and the files and environment of POSIX.

lib/ holds the libraries that are written in Scheme: whatever calls a procedure or gains from being
inlined. They are compiled with each program.
"""
