"""The closure pass, after SML/NJ: environments first, then frames and callee-save registers."""
