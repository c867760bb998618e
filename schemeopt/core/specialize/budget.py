"""How much the specializer may add to a program. The C compiler's time grows with it."""

_BASE_NODES = 1500


class Budget:
    def __init__(self, program_size: int) -> None:
        self._nodes = _BASE_NODES + program_size // 2

    def spend(self, nodes: int) -> bool:
        if nodes > self._nodes:
            return False
        self._nodes -= nodes
        return True
