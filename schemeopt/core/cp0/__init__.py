"""cp0, Chez Scheme's source optimizer: inlining, folding and copy propagation in one pass.

After Waddell and Dybvig, "Fast and Effective Procedure Inlining" (1997). Start at simplify.py.
"""
