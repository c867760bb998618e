"""Small faults, planted in copies of the compiler to measure the reach of the fuzzer."""
