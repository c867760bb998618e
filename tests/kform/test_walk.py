"""The default traversals of K-normal form: what they visit, in what order, and what they build."""

from kform_text import golden, program_after

from schemeopt.kform.checker import check
from schemeopt.kform.ir import Block, Call, Const, Return, Var
from schemeopt.kform.printer import show
from schemeopt.kform.walk import Fold, Walk

EVERY_NODE = """
    (define (f g x) (if x (g x) (raise-continuable (car x))))
    (define (h y) (let ((z (if y (f h y) (exit y)))) (cons z z)))
    (h (read))"""


class Events(Fold):
    def __init__(self):
        self.events = []

    def bind(self, variable):
        self.events.append(f"bind {variable.name}")

    def use(self, node, atoms):
        names = [atom.name for atom in atoms if isinstance(atom, Var)]
        self.events.append(" ".join([type(node).__name__, *names]))


class FoldTrue(Walk):
    def walk_if(self, end, steps):
        match end.test:
            case Block([], Return(Const(True))):
                return self.splice(end.then, steps)
        return super().walk_if(end, steps)


def walked(walk, text):
    program = program_after("kform", text)
    program.body = walk.walk_block(program.body)
    check(program)
    return show(program)


def test_a_fold_binds_before_each_use_and_puts_the_operator_last():
    text = """(define (f g x) (let* ((y (if x (g x) (f x g))) (z (car y))) z))
              (f #f #f)"""
    fold = Events()
    fold.visit_block(program_after("kform", text).body)
    assert fold.events[:12] == [
        *("bind f", "bind g", "bind x"),
        *("Return x", "Check g", "Call x g", "Call x g f", "bind y"),
        *("Check y", "Op y", "bind z", "Return z"),
    ]


def test_a_fold_skips_the_parts_of_a_node_whose_override_does_not_visit_them():
    class TopLevel(Events):
        def visit_procedure(self, procedure):
            pass

    fold = TopLevel()
    fold.visit_block(program_after("kform", "(define (f x) (f x)) (f 1)").body)
    assert "bind f" in fold.events and "bind x" not in fold.events


def test_the_default_walk_changes_nothing():
    assert walked(Walk(), EVERY_NODE) == show(program_after("kform", EVERY_NODE))


def test_a_walk_enters_procedures():
    class Forget(Walk):
        def walk_call(self, call, steps):
            return Call(call.operator, call.args, call.site)

    assert "  call unknown f(x)" in walked(Forget(), "(define (f x) (f x)) (f 1)")


def test_a_spliced_value_is_copied_to_its_target():
    assert walked(FoldTrue(), "(write (if #t (read) 2))") == golden("""
        t = read()
        t.2 = %copy(t)
        write(t.2)
        '#<unspecified>""")


def test_a_spliced_abort_ends_the_block():
    assert walked(FoldTrue(), '(write (if #t (error "no") 2))') == """error('"no")"""
