"""One closed function as one C function: continuations are labels, and loops are `goto`s.

A tail call is `return f(...)`, which the C compiler makes a jump. Any other call is a C call
between a push and a pop of its frame on the Scheme stack, and a *resume point* follows it:

    scm_push(2, points + 4, 0x1);  result = f(x);  scm_pop(2);  resume_4: ...

The runtime may drop the C stack during the call. To return, it then calls this function again with
scm.resume_point set, and with garbage for arguments. The function's test of the C stack fails, on
purpose, and its slow path jumps to the resume point. That is right because the closure pass has
made the code after a call load all that it needs from the frame or the callee-save registers.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

from schemeopt.base.source import Site
from schemeopt.cps.ir import (
    Abort,
    Branch,
    Call,
    Continuation,
    Frame,
    Function,
    Jump,
    Move,
    Poll,
    Return,
    Step,
)
from schemeopt.emit.apart import LoopApart, loops_apart
from schemeopt.emit.body import BlockLabel
from schemeopt.emit.entry import count_test
from schemeopt.emit.linkage import (
    CLOSURE_CALL_REGISTERS,
    MANY_ARGUMENTS,
    CFunction,
    Linkage,
    c_type,
    from_word,
    in_registers,
    to_word,
)
from schemeopt.emit.operations import Statements
from schemeopt.emit.switch import Switch, find_switches
from schemeopt.emit.tables import FrameRow, live_mask
from schemeopt.kform.ir import Atom, Check, Op, Var


def emit_function(function: Function, linkage: Linkage, debug: bool) -> dict[str, CFunction]:
    """The C function by its name, and those of the loops that are set apart from it."""
    return FunctionWriter(function, linkage.names[function], linkage, debug).write_all()


class FunctionWriter(Statements):
    def __init__(self, function: Function, name: str, linkage: Linkage, debug: bool) -> None:
        super().__init__(name, linkage, debug)
        self.function = function
        self.frames: list[FrameRow] = []
        self.switches: dict[Continuation, Switch] = {}
        self.apart: dict[Continuation, LoopApart] = {}
        self.loops: dict[str, CFunction] = {}
        self.labels: defaultdict[Continuation, BlockLabel] = defaultdict(BlockLabel)
        # The block after the one that is being written, which needs no `goto` to be reached.
        self.following: Continuation | None = None
        # If the function calls itself by a jump: the frame of that call, which is return point 0.
        self.own_frame: str | None = None

    def write_all(self) -> dict[str, CFunction]:
        return {self.name: self.write(), **self.loops}

    def write(self) -> CFunction:
        """The blocks in order, after the code that receives the arguments."""
        function = self.function
        self.locate(function.site)
        order = self.linkage.blocks[function]
        for call in [block.end for block in order]:
            if type(call) is Call and call.by_jump:
                self.own_frame = self.return_point_of(call, function.procedure.name)
                self.body.place_label("again")
        params = self.receive_arguments()
        self.switches, replaced = find_switches(order)
        self.apart = loops_apart(order)
        for loop in self.apart.values():
            loop.blocks[:] = [block for block in loop.blocks if block not in replaced]
            replaced.update(loop.blocks[1:])
        self.write_blocks([block for block in order if block not in replaced])
        if self.own_frame:
            self.body.place_label("leave")
            self.emit("if (!scm_is_top_frame(points)) return result;")
            self.emit(f"scm_pop({self.frames[0].size});", "goto resume_0;")
        return self.finish(params)

    def write_blocks(self, blocks: list[Continuation]) -> None:
        for block, self.following in zip(blocks, [*blocks[1:], None], strict=True):
            self.body.place(self.labels[block])
            if block in self.apart:
                self.call_loop(self.apart[block])
                continue
            for step in block.steps:
                self.step(step)
            if block in self.switches:
                self.switch(self.switches[block])
            else:
                self.end(block)

    def call_loop(self, loop: LoopApart) -> None:
        """Writes a loop's own function, and here its call and the ways in which that can return."""
        name = f"scm_loop{len(self.loops) + 1}_of_{self.name}"
        inner = type(self)(self.function, name, self.linkage, self.debug)
        inner.switches = self.switches
        inner.locate(self.function.site)
        inner.write_blocks(loop.blocks)
        ways_out = [block for block in inner.labels if block not in loop.blocks]
        self.emit(f"switch ({name}({', '.join(map(self.atom, loop.inputs))})) {{")
        for number, way_out in enumerate(ways_out):
            inner.body.place(inner.labels[way_out])
            self.emit(f"case {number}:" if number else "default:")
            for index, variable in enumerate(loop.outputs(way_out)):
                inner.store(variable, self.linkage.buffer(index))
                self.load(variable, self.linkage.buffer(index))
            inner.emit(f"return {number};")
            self.emit(f"goto {self.label(way_out)};")
        self.emit("}")
        self.loops[name] = inner.finish(loop.inputs)

    def finish(self, params: list[Var]) -> CFunction:
        function = self.function
        declared = self.declarations(params)
        if self.body.resume_points:
            declared["Value"].append("result")
        typed = ", ".join([f"{c_type(param.type)} {self.atom(param)}" for param in params])
        position = function.procedure.position
        title = f"{function.procedure.name or 'lambda'}, {position.file}"
        signature = f"Value {self.name}({typed or 'void'})"
        lines = self.body.lines()
        if self.sites or self.frames:
            bases = f"sites = {self.name}_sites, points = {self.name}_points"
            lines.insert(0, f"    enum {{ {bases} }};")
        return CFunction(
            title if position.line else "main",
            signature,
            declared,
            lines,
            self.body.first_directive,
            list(self.sites),
            self.frames,
        )

    def label(self, block: Continuation) -> str:
        label = self.labels[block]
        label.name = label.name or self.names.fresh(block.name or "k")
        return label.name

    def receive_arguments(self) -> list[Var]:
        """Loads the arguments that arrive in the buffer, and gives those that are C parameters.

        A function that closures point to is called by their convention: the closure comes first,
        and the function must count its arguments.
        """
        function = self.function
        params = function.entry.params
        fits = in_registers([param.type for param in params])
        closure = []
        if self.linkage.is_own_entry(function):
            closure = [Var("self") if function.procedure.static else params[-1]]
            params = params[: function.required]
            fits = [index < CLOSURE_CALL_REGISTERS for index in range(len(params))]
            # A function that is being resumed has no arguments to count.
            first = next(iter(function.entry.steps), None)
            unless = " && !scm.resume_point" if type(first) is Poll and first.stack else ""
            fail = f"scm_fail_call({self.atom(closure[0])});"
            self.emit(f"if (scm_unlikely(!({count_test(function)})){unless}) {fail}")
        for index, param in enumerate(params):
            if not fits[index]:
                self.load(param, self.linkage.buffer(index))
        return closure + [param for param, fit in zip(params, fits, strict=True) if fit]

    def step(self, step: Step) -> None:
        if type(step) is Move:
            number = step.place.number
            place = f"scm_cs{number}" if step.place.is_register else f"scm_sp[{number}]"
            (self.store if step.stores else self.load)(step.variable, place)
        elif type(step) is Poll:
            self.poll(step)
        elif type(step) is Check:
            self.locate(step.site)
            self.check(step)
        else:
            assert type(step) is Op
            self.locate(step.site)
            self.op(step)

    def store(self, variable: Var, place: str) -> None:
        self.emit(f"{place} = {to_word(self.atom(variable), variable.type)};")

    def load(self, variable: Var, place: str) -> None:
        self.emit(f"{self.atom(variable)} = {from_word(place, variable.type)};")

    def return_point(self, frame: Frame, site: int) -> str:
        """Adds a return point, and gives the arguments with which its frame is pushed."""
        row = self.linkage.tables.frame_row(self.name, frame, site)
        self.frames.append(row)
        return f"{row.size}, points + {len(self.frames) - 1}, {live_mask(frame)}"

    def return_point_of(self, call: Call, operation: str) -> str:
        assert call.frame is not None
        return self.return_point(call.frame, self.linkage.tables.site(call.site, operation))

    def poll(self, poll: Poll) -> None:
        """Tests the limits, and only on the slow path builds the frame that a collection needs.

        The slow path of the stack's test is also where the function is resumed. It may drop the C
        stack itself, so it has a resume point of its own.
        """
        assert poll.frame is not None
        slots = poll.frame.slots
        tests = ["scm_c_stack_is_full()"] * poll.stack + ["scm_heap_is_full()"] * poll.heap
        with self.body.when(" || ".join([f"scm_unlikely({test})" for test in tests])):
            if poll.stack:
                self.emit("result = scm.result;")
                self.body.dispatch("scm_take_resume_point() - points")
            for variable in poll.spilled:
                self.store(variable, f"scm_sp[{slots[variable]}]")
            self.emit(*[f"scm_cs{number} = SCM_FALSE;" for number in poll.stale])
            pushed = self.return_point(poll.frame, self.linkage.tables.site(poll.site))
            self.emit(f"scm_poll_on_entry({pushed});" if poll.stack else f"scm_poll({pushed});")
            if poll.stack:
                self.body.place_resume_point(len(self.frames) - 1)
            for variable in poll.reloaded:
                self.load(variable, f"scm_sp[{slots[variable]}]")

    def goto(self, target: Continuation) -> None:
        if target is not self.following:
            self.emit(f"goto {self.label(target)};")

    def end(self, block: Continuation) -> None:
        """Writes the transfer of control that ends `block`."""
        end = block.end
        if type(end) is Jump:
            self.assign(end.target.params, end.args)
            self.goto(end.target)
        elif type(end) is Return:
            self.return_(end)
        elif type(end) is Branch:
            self.locate(end.site)
            self.branch(end)
        elif type(end) is Abort:
            self.locate(end.site)
            self.emit(f"{self.application(end.primitive, end.args, end.site)};")
        else:
            assert type(end) is Call
            self.locate(end.site)
            self.call(end)

    def return_(self, end: Return) -> None:
        """The first result is the C function's, and result i of the others is in the buffer."""
        first, *others = [
            to_word(self.atom(arg, type_), type_)
            for arg, type_ in zip(end.args, self.function.results, strict=True)
        ]
        for index, result in enumerate(others, start=1):
            self.emit(f"{self.linkage.buffer(index)} = {result};")
        value = f"scm_polled({first})" if end.polls else first
        self.emit(f"result = {value}; goto leave;" if self.own_frame else f"return {value};")

    def assign(self, params: Sequence[Var], args: Sequence[Atom]) -> None:
        """Gives the parameters their arguments as if all at once, as (loop b a) needs.

        An argument that an earlier assignment would overwrite is first copied to a temporary.
        """
        moves = [pair for pair in zip(params, args, strict=True) if pair[0] is not pair[1]]
        overwritten: set[object] = set()
        assignments = []
        for param, arg in moves:
            value = self.atom(arg, param.type)
            if arg in overwritten:
                copy = self.atom(Var("old", param.type))
                self.emit(f"{copy} = {value};")
                value = copy
            overwritten.add(param)
            assignments.append(f"{self.atom(param)} = {value};")
        self.emit(*assignments)

    def branch(self, branch: Branch) -> None:
        test = self.application(branch.predicate, branch.args, branch.site)
        test = f"scm_nearly_always({test})" if branch.guard else test
        if branch.otherwise is self.following:
            self.emit(f"if ({test}) goto {self.label(branch.then)};")
        else:
            self.emit(f"if (!{test}) goto {self.label(branch.otherwise)};")
            self.goto(branch.then)

    def switch(self, switch: Switch) -> None:
        self.emit(f"switch ({switch.key}({self.atom(switch.subject)})) {{")
        for constant, target in switch.cases:
            self.emit(f"case {switch.key}({self.atom(constant)}): goto {self.label(target)};")
        self.emit("}")
        self.goto(switch.default)

    def call(self, call: Call) -> None:
        """Calls a known function, a control primitive or a closure, and receives its results."""
        callee = call.callee
        if call.by_jump:
            self.jump_to_self(call)
            return
        operation = ""
        if isinstance(callee, Function):
            operation = callee.procedure.name
            expression = self.known_call(callee, call)
        elif callee is not None:
            if call.site.position.library:
                self.enter_library(call.site, callee.name)
            expression = self.application(callee, call.args, call.site)
        else:
            expression = self.closure_call(call)
        if call.then is None:
            if self.own_frame:
                # That frame has no C frame for the callee to return to.
                self.emit(f"if (scm_is_top_frame(points)) {{ result = {expression}; goto leave; }}")
            self.emit(f"return {expression};")
            return
        pushed = self.return_point_of(call, operation)
        size = self.frames[-1].size
        self.emit(f"scm_push({pushed});", f"result = {expression};", f"scm_pop({size});")
        self.receive_results(len(self.frames) - 1, call.then)

    def jump_to_self(self, call: Call) -> None:
        """The arguments go where a C call would put them. cps/self_calls.py has the rest."""
        assert call.then is not None
        if self.function.procedure.position.library:
            self.enter_library(call.site, self.function.procedure.name)
        params = self.function.entry.params
        fits = in_registers([param.type for param in params])
        for index, (param, arg) in enumerate(zip(params, call.args, strict=True)):
            if not fits[index]:
                word = to_word(self.atom(arg, param.type), param.type)
                self.emit(f"{self.linkage.buffer(index)} = {word};")
        self.assign(list(compress(params, fits)), list(compress(call.args, fits)))
        self.emit(f"scm_push({self.own_frame});", "scm_test_scheme_stack();", "goto again;")
        self.receive_results(0, call.then)

    def receive_results(self, point: int, then: Continuation) -> None:
        self.body.place_resume_point(point)
        for index, param in enumerate(then.params):
            self.load(param, self.linkage.buffer(index) if index else "result")
        self.goto(then)

    def enter_library(self, site: Site, name: str) -> None:
        """Records where the user's code calls a library, for errors that arise inside that."""
        if _is_users(site):
            number = self.number(self.linkage.tables.site(site, name))
            self.emit(f"scm.library_call_site = {number};")

    def known_call(self, callee: Function, call: Call) -> str:
        if callee.procedure.position.library:
            self.enter_library(call.site, callee.procedure.name)
        params = callee.entry.params
        args = [self.atom(arg, param.type) for arg, param in zip(call.args, params, strict=True)]
        stores, expression = self.linkage.known_call(callee, args)
        self.emit(*stores)
        return expression

    def closure_call(self, call: Call) -> str:
        """The callee is unknown, so it gets the count of arguments, and the site to blame."""
        assert call.operator is not None
        procedure, args = self.atom(call.operator), [self.atom(arg) for arg in call.args]
        for index in range(CLOSURE_CALL_REGISTERS, len(args)):
            self.emit(f"{self.linkage.buffer(index)} = {args[index]};")
        if len(args) >= MANY_ARGUMENTS:
            self.emit(f"scm.argument_count = {len(args)};")
        site = self.number(self.linkage.tables.site(call.site))
        self.emit(f"scm_call = SCM_CALL({site}, {min(len(args), MANY_ARGUMENTS)});")
        passed = args[:CLOSURE_CALL_REGISTERS]
        return f"scm_code({len(passed)}, {procedure})({', '.join([procedure, *passed])})"


def _is_users(site: Site | None) -> bool:
    """Is it in the user's code, or in library code inlined there?"""
    return site is not None and (not site.position.library or _is_users(site.caller))
