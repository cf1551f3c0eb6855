"""What an author's Python needs of a judge, read from its syntax without running it."""

from __future__ import annotations

import ast
import sys
import warnings
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from harness.store import Store

OLDEST_PYTHON = (3, 9)
_CHECKER_HALF = ("Conversation", "Invalid", "NextPass", "Outcome", "Reader", "WrongAnswer")
_ROLES = ("check", "interact", "validate")


def foreign_imports(files: Mapping[str, str], store: Store, role: str | None = None) -> list[str]:
    """What these files import beyond each other, the standard library and the checker half.

    An import in a `try` is taken to be optional, and one in the function of another `role` unused.
    """
    own = {part.removesuffix(".py") for name in files for part in PurePosixPath(name).parts}
    known = own - {"harness"} | set(sys.stdlib_module_names)
    found = set()
    for tree in filter(None, map(_parsed, _sources(files, store).values())):
        for module in _imports(tree, role):
            package, _, name = module.rpartition(".")
            if module == "harness.authoring" or (
                package == "harness.authoring" and name in (*_CHECKER_HALF, "*")
            ):
                continue
            if (top := module.partition(".")[0]) not in known and module != "harness":
                found.add(module if top == "harness" else top)
    return sorted(found)


def too_new(files: Mapping[str, str], store: Store) -> list[str]:
    """The files with syntax that the oldest Python of judges lacks."""
    sources = _sources(files, store)
    return [name for name, text in sources.items() if not _parsed(text, OLDEST_PYTHON)]


def is_all_or_nothing(source: bytes, function: str) -> bool:
    """Whether the function is sure never to return a partial share."""
    tree = _parsed(source)
    if tree is None:
        return False
    mentions = [node for node in ast.walk(tree) if function in _names_in(node)]
    if len(mentions) != 1 or mentions[0] not in tree.body:
        return False
    definition = mentions[0]
    if not isinstance(definition, ast.FunctionDef) or definition.decorator_list:
        return False
    returns = [node.value for node in ast.walk(definition) if isinstance(node, ast.Return)]
    shares = [one.elts[0] if isinstance(one, ast.Tuple) and one.elts else one for one in returns]
    return all(
        isinstance(share, ast.Compare)
        or (isinstance(share, ast.Constant) and share.value in (0, 1))
        for share in shares
    )


def _names_in(node: ast.AST) -> list[object]:
    if isinstance(node, ast.alias) and node.name == "*":
        return list(_ROLES)
    return [getattr(node, attribute, None) for attribute in ("name", "asname", "id")]


def _sources(files: Mapping[str, str], store: Store) -> dict[str, bytes]:
    """The text of each Python file among `files`, which are digests by name."""
    return {name: store.path(files[name]).read_bytes() for name in files if name.endswith(".py")}


def _parsed(source: bytes, version: tuple[int, int] | None = None) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source, feature_version=version)
    except (SyntaxError, ValueError, RecursionError):
        return None


def _imports(node: ast.AST, role: str | None) -> Iterator[str]:
    children: list[ast.AST] = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and not node.level:
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
        children = list(node.orelse)
    elif isinstance(node, ast.Try) and any(map(_catches_import_error, node.handlers)):
        children = [*node.handlers, *node.finalbody]
    elif isinstance(node, ast.FunctionDef) and role and node.name in {*_ROLES} - {role}:
        children = []
    for child in children:
        if not isinstance(child, ast.expr):
            yield from _imports(child, role)


def _catches_import_error(handler: ast.ExceptHandler) -> bool:
    caught = ast.unparse(handler.type) if handler.type else "ImportError"
    return "ImportError" in caught or "ModuleNotFoundError" in caught
