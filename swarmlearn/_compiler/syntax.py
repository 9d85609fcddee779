"""Spell two things in a user's function as calls: `super().name(...)` and `x ** y`.

Numba rejects the first, and silently gives 0 for `2 ** -1`.
"""

import ast
import dis
import functools
import inspect
from types import CodeType

SUPER, POWER = "_super_", "_power_"


@functools.cache
def rewritten(code: CodeType) -> CodeType:
    """Return the code to compile. It is `code` itself if that will do, or has no source."""
    has_power = any(step.argrepr == "**" for step in dis.get_instructions(code))
    if code.co_name == "<lambda>" or not (has_power or "super" in code.co_names):
        return code
    try:
        lines, first = inspect.getsourcelines(code)
    except OSError:
        return code
    indented = lines[0][0].isspace()
    tree = ast.parse("if True:\n" * indented + "".join(lines))
    ast.increment_lineno(tree, first - 1 - indented)
    function = next(node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    module = ast.fix_missing_locations(ast.Module([_AsCalls(code).visit(function)], []))
    constants = compile(module, code.co_filename, "exec").co_consts
    return next(c for c in constants if isinstance(c, CodeType) and c.co_name == code.co_name)


class _AsCalls(ast.NodeTransformer):
    def __init__(self, code: CodeType) -> None:
        self.code = code

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node.func:
            case ast.Attribute(ast.Call(ast.Name("super"), []), name):
                node.func = ast.Name(SUPER + name, ast.Load())
                node.args.insert(0, ast.Name(self.code.co_varnames[0], ast.Load()))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Pow):
            return node
        if isinstance(node.left, ast.Constant) and isinstance(node.right, ast.UnaryOp):
            node.left = ast.Constant(float(node.left.value))  # type: ignore[arg-type]
        if isinstance(node.right, ast.Constant):
            return node
        return ast.Call(ast.Name(POWER, ast.Load()), [node.left, node.right], [])
