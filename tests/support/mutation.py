"""Small, systematic changes to a solution: boundaries, dropped statements and swapped order."""

import ast
import re
from copy import deepcopy

OPERATORS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Mult],
}
NAMES = {
    "min": "max",
    "max": "min",
    "any": "all",
    "all": "any",
    "reversed": "list",
    "sorted": "list",
}
SQL = [(r" DESC\b", ""), (r" AND ", " OR "), (r" >= ", " > "), (r" FOR UPDATE", "")]


def changed(node, **fields):
    return type(node)(**vars(node) | fields)


def variants(node):
    """What could stand in this node's place."""
    match node:
        case ast.Compare(ops=[op, *rest]):
            yield from (changed(node, ops=[new(), *rest]) for new in OPERATORS.get(type(op), []))
        case ast.BinOp(op=op):
            yield from (changed(node, op=new()) for new in OPERATORS.get(type(op), []))
            yield from (node.left, node.right) if isinstance(op, ast.Add | ast.Sub) else ()
        case ast.BoolOp(op=op):
            yield changed(node, op=ast.Or() if isinstance(op, ast.And) else ast.And())
            yield from node.values
        case ast.UnaryOp(op=ast.Not() | ast.USub()):
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value=str(text)):
            yield from (ast.Constant(re.sub(a, b, text)) for a, b in SQL if re.search(a, text))
        case ast.Name(id=name, ctx=ast.Load()) if name in NAMES:
            yield ast.Name(NAMES[name], ast.Load())
        case ast.List(elts=[_, _, *_] as items) | ast.Set(elts=[_, _, *_] as items):
            yield from (changed(node, elts=items[:i] + items[i + 1 :]) for i in range(len(items)))
            yield from [changed(node, elts=items[::-1])] if isinstance(node, ast.List) else []
        case ast.Call(keywords=[_, *_] as keywords):
            yield from (
                changed(node, keywords=[k for k in keywords if k is not x]) for x in keywords
            )
        case ast.Subscript(slice=ast.Slice(), ctx=ast.Load()):
            yield node.value
        case ast.IfExp():
            yield from (node.body, node.orelse)
        case ast.comprehension(ifs=[_, *_]):
            yield changed(node, ifs=[])
        case ast.Break():
            yield from (ast.Continue(), ast.Pass())
        case ast.Continue():
            yield from (ast.Break(), ast.Pass())
        case ast.Expr(value=ast.Constant()):
            pass  # a docstring
        case ast.Expr() | ast.Assign() | ast.AugAssign() | ast.Raise() | ast.Delete() | ast.If():
            yield ast.Pass()


def mutants(source):
    """(what changed, source) for each mutant of the code between the solution markers."""
    solution_lines, inside = set(), False
    for number, line in enumerate(source.splitlines(), 1):
        inside = "BEGIN SOLUTION" in line or (inside and "END SOLUTION" not in line)
        solution_lines |= {number} if inside else set()
    tree = ast.parse(source)
    original, found = ast.unparse(tree), {}
    # The text of an error message is no part of any contract.
    messages = [getattr(n, "exc", None) or getattr(n, "msg", None) for n in ast.walk(tree)]
    wording = {id(part) for message in filter(None, messages) for part in ast.walk(message)}
    for parent in list(ast.walk(tree)):
        for field, value in list(ast.iter_fields(parent)):
            if field == "annotation" or id(parent) in wording:
                continue
            for label, replacement in _replacements(parent, field, value, solution_lines):
                setattr(parent, field, replacement)
                found.setdefault(ast.unparse(ast.fix_missing_locations(deepcopy(tree))), label)
                setattr(parent, field, value)
    return [(label, text) for text, label in found.items() if text != original]


def _replacements(parent, field, value, solution_lines):
    nodes = value if isinstance(value, list) else [value]
    for i, node in enumerate(nodes):
        line = getattr(node, "lineno", getattr(parent, "lineno", None))
        if not isinstance(node, ast.AST) or line not in solution_lines:
            continue
        for variant in variants(node):
            whole = [*nodes[:i], variant, *nodes[i + 1 :]] if isinstance(value, list) else variant
            where = "" if isinstance(node, ast.stmt) else f"in `{_brief(parent)}`: "
            yield f"{where}`{_brief(node)}` -> `{_brief(variant)}`", whole
        if field == "body" and isinstance(node, ast.stmt) and nodes[i + 1 :]:
            swapped = [*nodes[:i], nodes[i + 1], node, *nodes[i + 2 :]]
            if _order_may_matter(node, nodes[i + 1]):
                yield f"swap `{_brief(node)}` and `{_brief(nodes[i + 1])}`", swapped


def _order_may_matter(first, second):
    """It cannot between two assignments that call nothing and share no name."""
    if isinstance(second, ast.FunctionDef) or ast.unparse(first)[0] in "'\"":
        return False
    if not all(isinstance(statement, ast.Assign | ast.AnnAssign) for statement in (first, second)):
        return True
    parts = [[*ast.walk(statement)] for statement in (first, second)]
    if all(any(isinstance(part, ast.Call) for part in found) for found in parts):
        return True
    names = [
        {ast.unparse(p) for p in found if isinstance(p, ast.Name | ast.Attribute)}
        for found in parts
    ]
    return bool(names[0] & names[1] - {"self"})


def _brief(node):
    first = ast.unparse(node).strip().splitlines()[0]
    return first if len(first) <= 70 else f"{first[:35]}…{first[-34:]}"
