"""A rules engine over JSON. Run it as `python examples/rules.py`."""

import json
from pathlib import Path

import schemeopt

HERE = Path(__file__).parent
# Whatever the rules say, no order can hang this program or take its memory.
engine = schemeopt.load(HERE / "rules.sld", timeout=5, heap_limit="64M")
rules = json.loads((HERE / "rules.json").read_text())

debts = {"ada": 0, "bob": 250}
orders = json.loads("""[
  {"total": 900, "customer": {"id": "ada", "country": "SE"}},
  {"total": 120, "customer": {"id": "bob", "country": "FR"}},
  {"total": 20, "customer": {"id": "bob", "country": null}},
  {"total": 300, "customer": {"id": "eve", "country": "DK"}}
]""")

for order in orders:
    try:
        decision = engine.decide(rules, order, look_up=debts.__getitem__)
    except KeyError as error:
        print("no such customer:", error)
    else:
        print("yes" if decision.approved else "no ", json.dumps(schemeopt.to_python(decision)))
