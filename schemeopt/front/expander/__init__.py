"""From syntax objects to the core tree: scopes, macros and the special forms.

environment.py    what identifiers mean, and how hygiene works
faults.py         messages, and checks of a form's shape
recovery.py       going on after a fault
formals.py        parameter lists
body.py           the definitions of a body or a top level
budget.py         the limit that stops an endless macro
macros.py         the interface between the expander and a macro's transformer
expander.py       the expander itself
patterns.py, templates.py, syntax_rules.py    the `syntax-rules` transformer
procedural/       transformers that are Scheme procedures
features.py       the requirements of `cond-expand`
forms/            the special forms
"""
