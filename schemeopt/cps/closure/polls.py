"""Place the polls: the tests of the heap limit and of the C stack, which alone can collect.

A function that makes calls starts with a test of the stack. Tests of the heap are placed by an
account of each *stretch* of code, which runs from an entry, a call or a loop header to the next.

Inline allocation tests nothing, so it runs on *credit*. The nursery goes on for a reserve beyond
its limit, and a heap poll grants RESERVE words of that until the stretch ends. A poll goes before
the allocation that would overdraw. Only a continuation that returns may allocate first and poll on
the way out, which is cheaper because nothing but the result is live then.

A C helper never overruns the heap, but it cannot collect: it finds room elsewhere and asks for a
poll. So it is enough that no code can call helpers again and again without passing a poll. A helper
that may allocate leaves a *debt*, unless its stretch has polled already, and a debt is settled by a
poll before the function leaves or reaches a loop header. A test of the stack settles it too, since
a helper that asks for a poll makes that test fail.

Where paths meet, the account takes the worst of them, so it errs towards polling too often. Every
loop header starts afresh, so one pass over the function is enough.
"""

from __future__ import annotations

from schemeopt.base.plain import plain
from schemeopt.base.source import Site
from schemeopt.cps.graph import continuations, find_loops, makes_call, predecessors, successors
from schemeopt.cps.ir import Branch, Call, Continuation, End, Function, Jump, Poll, Return, Step
from schemeopt.kform.ir import Op
from schemeopt.primitives import types
from schemeopt.primitives.row import Flag

# Half of the runtime's SCM_INLINE_RESERVE, in words: code that has spent all its credit may go on
# to a return that allocates as much again before it polls.
RESERVE = 2048
# In words. Larger objects are allocated by a helper. It must not exceed RESERVE.
LARGEST_INLINE_OBJECT = 256


@plain
class _Account:
    """What holds at one point of a function, whichever path led there."""

    # How many more words may be allocated inline.
    credit: int = 0
    # This stretch has polled, so its helpers leave no debt.
    polled: bool = False
    # A helper may have allocated, and no poll answers for that yet.
    owing: bool = False
    # Only a failed guard leads here.
    rare: bool = False

    def note_heap_poll(self) -> None:
        self.credit, self.polled, self.owing = RESERVE, True, False

    def note_helper(self, node: Step | End) -> None:
        if not self.polled and _calls_allocating_helper(node):
            self.owing = True


def _inline_words(node: Step | End) -> int:
    """The credit that a node spends."""
    if type(node) is not Op or node.primitive.allocation is None:
        return 0
    words = len(node.args) + node.primitive.allocation.overhead
    # An empty object takes one word. Charging it two errs on the safe side.
    return max(words, 2) if words <= LARGEST_INLINE_OBJECT else 0


def _calls_allocating_helper(node: Step | End) -> bool:
    if type(node) is Branch:
        return not node.predicate.has(Flag.NO_ALLOCATION)
    return type(node) is Op and not (node.primitive.has(Flag.NO_ALLOCATION) or _inline_words(node))


def _is_failed_guard(end: End, target: Continuation) -> bool:
    return type(end) is Branch and end.guard and end.otherwise is target


def place_polls(function: Function, callers: set[Function], interruptible: bool) -> None:
    """Add the function's polls. Its edges must be split.

    `callers` are the program's functions that make non-tail calls, and so test the stack on entry.
    In `interruptible` code every function and every loop polls, so that Ctrl-C can stop it.
    """
    _Poller(function, callers, interruptible).run()


class _Poller:
    def __init__(self, function: Function, callers: set[Function], interruptible: bool) -> None:
        self.function = function
        self.callers = callers
        self.interruptible = interruptible
        self.order = continuations(function)
        self.sources = predecessors(self.order, successors)
        self.loops = find_loops(self.order)
        # A poll on the way out keeps one tagged value.
        self.may_poll_result = len(function.results) == 1 and function.results[0] != types.DOUBLE
        self.on_exit: dict[Continuation, _Account] = {}

    def run(self) -> None:
        """Carry the account through each continuation, after all that lead forward to it."""
        in_loops = set().union(*self.loops.values())
        for block in self.order:
            if block is self.function.entry:
                account = self.enter_function()
            elif block in self.loops:
                # Every jump here settles its debt first.
                account = _Account()
                if self.interruptible and not block.is_bounded:
                    block.steps.insert(0, Poll(self.function.site))
            else:
                if block in in_loops:
                    self.settle_rare_paths(block)
                account = self.merge(block)
            self.cover_steps(block, account)
            self.on_exit[block] = self.leave(block, account)

    def enter_function(self) -> _Account:
        """A function that tests the stack, and allocates at once, tests the heap in that poll."""
        function, steps = self.function, self.function.entry.steps
        tests_stack = function in self.callers
        if tests_stack or self.interruptible:
            tests_heap = self.interruptible or any(map(_inline_words, steps))
            steps.insert(0, Poll(self.entry_site(), heap=tests_heap, stack=tests_stack))
            return _Account(polled=True)
        # A helper made the list of further arguments.
        return _Account(owing=function.rest)

    def entry_site(self) -> Site:
        """Where endless recursion is reported: at a call that returns, best one of this function.

        A loop's own site would not do, since backtraces name the procedure around a loop.
        """
        ends = [block.end for block in self.order]
        calls = [end for end in ends if type(end) is Call and end.then is not None]
        recursive = [call for call in calls if call.callee is self.function]
        return (recursive or calls)[0].site if calls else self.function.site

    def merge(self, block: Continuation) -> _Account:
        sources = self.sources[block]
        incoming = [self.on_exit[source] for source in sources]
        return _Account(
            credit=min([each.credit for each in incoming]),
            polled=all(each.polled for each in incoming),
            owing=any(each.owing for each in incoming),
            rare=all(each.rare for each in incoming) or _is_failed_guard(sources[0].end, block),
        )

    def settle_rare_paths(self, join: Continuation) -> None:
        """If only rare paths bring a debt to a join in a loop, they poll before they get there.

        Otherwise the fixnum version of a loop would poll at every turn for its generic version.
        """
        accounts = {source: self.on_exit[source] for source in self.sources[join]}
        usual = [account for account in accounts.values() if not account.rare]
        credit = min([account.credit for account in accounts.values()])
        polls_anyway = sum(map(_inline_words, join.steps)) > credit
        if usual and not polls_anyway and not any(account.owing for account in usual):
            for source, account in accounts.items():
                if account.owing:
                    source.steps.append(Poll(self.function.site))
                    account.note_heap_poll()

    def cover_steps(self, block: Continuation, account: _Account) -> None:
        """Charge the steps to the account, and add a poll wherever the credit would run out."""
        end = block.end
        remaining = sum([_inline_words(step) for step in block.steps])
        steps: list[Step] = []
        for step in block.steps:
            words = _inline_words(step)
            if type(step) is Poll and step.heap:
                account.note_heap_poll()
            elif type(step) is Op and words > account.credit:
                if type(end) is Return and self.may_poll_result and remaining <= RESERVE:
                    end.polls = True
                    account.credit = RESERVE
                else:
                    steps.append(Poll(step.site))
                    account.note_heap_poll()
            account.credit -= words
            remaining -= words
            account.note_helper(step)
            steps.append(step)
        account.note_helper(end)
        block.steps = steps

    def leave(self, block: Continuation, account: _Account) -> _Account:
        """Settle the debt if the block's end requires it. Returns the account of its successors."""
        end = block.end
        if type(end) is Call and end.callee in self.callers:
            # The callee's test of the stack settles it.
            account.owing = False
        if makes_call(block):
            # The callee may use up the credit.
            return _Account(owing=account.owing)
        leaves = type(end) is Return or type(end) is Call
        if account.owing and (leaves or (type(end) is Jump and end.target in self.loops)):
            if type(end) is Return and self.may_poll_result:
                end.polls = True
            else:
                block.steps.append(Poll(self.function.site))
            account.note_heap_poll()
        return account
