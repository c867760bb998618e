"""Macros whose transformers are Scheme procedures. Only a build that meets one imports this.

forms.py      `syntax-case`, `syntax` and `quasisyntax`
exchange.py   syntax on its way to a transformer and back
stage.py      running transformers, and the definitions that they need
"""
