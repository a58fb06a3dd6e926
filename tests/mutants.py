"""Small wrong edits of a solution."""

import ast
import copy

_OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
}
_COMPARISONS = {
    ast.Lt: ast.Gt,
    ast.LtE: ast.GtE,
    ast.Gt: ast.Lt,
    ast.GtE: ast.LtE,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}
_OPPOSITES = [("sum", "mean"), ("min", "max"), ("argmin", "argmax"), ("minimum", "maximum")]
_NAMES = dict(_OPPOSITES) | {b: a for a, b in _OPPOSITES} | {"std": "var", "median": "mean"}


def mutants(code):
    """Yield a description and the code of each mutant."""
    tree = ast.parse(code)
    for place, node in enumerate(ast.walk(tree)):
        for replacement in _edits(node):
            mutant = copy.deepcopy(tree)
            target = list(ast.walk(mutant))[place]
            target.__class__, target.__dict__ = replacement.__class__, replacement.__dict__
            yield f"{ast.unparse(node)} -> {ast.unparse(replacement)}", ast.unparse(mutant)


def _edits(node):
    def changed(**fields):
        twin = copy.deepcopy(node)
        twin.__dict__.update(fields)
        return twin

    match node:
        case ast.BinOp() | ast.AugAssign():
            for operator in _OPERATORS.get(type(node.op), []):
                yield changed(op=operator())
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.Div):
                yield changed(left=node.right, right=node.left)
        case ast.Compare(ops=[operator]) if type(operator) in _COMPARISONS:
            yield changed(ops=[_COMPARISONS[type(operator)]()])
        case ast.UnaryOp(op=ast.USub() | ast.Invert() | ast.Not()):
            yield copy.deepcopy(node.operand)
        case ast.Constant(value=bool()):
            yield changed(value=not node.value)
        case ast.Constant(value=int() | float()):
            yield changed(value=node.value + 1)
        case ast.Attribute(attr=name) if name in _NAMES:
            yield changed(attr=_NAMES[name])
        case ast.Attribute(attr="T"):
            yield copy.deepcopy(node.value)
        case ast.Call(func=ast.Name(id="abs") | ast.Attribute(attr="abs" | "sqrt"), args=[inner]):
            yield copy.deepcopy(inner)
