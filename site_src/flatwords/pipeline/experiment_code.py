"""Finding an experiment's code, and reading what its key needs from the source text. Nothing here runs that code."""

import ast
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

from flatwords.cache import cached
from flatwords.config.report import Report
from flatwords.errors import FlatwordsError, suggestion
from flatwords.files import digest, files_under, json_text, write_whole

FOLDER = "experiments"
RECORD = "results/code.json"
BUILT_IN = Path(__file__).with_name("experiments")
MOVED = """
    analogies associations attention communities company crowding debiasing drawn-arrows gathering
    isotropy known-shapes learning-curve noise parallel-arrows rarity replication senses shortlist
    simlex-lessons space-agreement space-comparison spelling taught-blobs tsne-steps word-clusters
    word-pieces
""".split()  # noqa: SIM905
"""Built into Flatwords 0.1, and now among the experiments of its own report."""


class Module(TypedDict):
    """What is known of one Python file. It is recorded, and stands in for the file while that is absent."""

    digest: str
    imports: list[str]
    """Dotted names, counted from the experiments' folder, that its relative imports may refer to."""
    defaults: dict[str, Any]
    """The defaults of its `run` function that are written as plain values."""


@dataclass(frozen=True)
class ExperimentCode:
    """The code behind one `[experiments.NAME]` table."""

    method: str
    path: Path
    """The file that holds `run`. A report's own may be absent."""
    defaults: dict[str, Any]
    modules: dict[str, Module]
    """The report's own modules that it consists of, by dotted name. Empty for a built-in experiment."""

    @property
    def built_in(self) -> bool:
        """Whether it comes with Flatwords, and so has a version number in place of `digests`."""
        return self.path.parent == BUILT_IN

    @property
    def digests(self) -> list[tuple[str, str]]:
        """A hash of each module, which comments, docstrings, layout and Python's version do not change."""
        return sorted((name, module["digest"]) for name, module in self.modules.items())

    def keyed_settings(self, given: Mapping[str, Any]) -> str:
        """The settings that differ from their defaults, which are keyed as part of the code or of its version."""
        defaults = {name: repr(value) for name, value in self.defaults.items()}
        return repr(sorted(item for item in given.items() if repr(item[1]) != defaults.get(item[0])))


def find_code(report: Report) -> dict[str, ExperimentCode]:
    """Find each experiment's code, by the name of its table. A report's own file wins over a built-in one."""
    files, recorded = _python_files(report), _read_record(report)
    found = {}
    for name, experiment in report.settings.experiments.items():
        method = (experiment.method or name).replace("_", "-")
        own = next((one for one in files if one.replace("_", "-") == method), None)
        if not own and method in built_in_methods():
            found[name] = built_in_code(method)
            continue
        own = own or next(
            (one for one in recorded if one.replace("_", "-") == method), method.replace("-", "_")
        )
        modules = _with_imports(own, files, recorded)
        defaults = modules[own]["defaults"] if modules else {}
        found[name] = ExperimentCode(method, report.file(FOLDER) / f"{own}.py", defaults, modules)
    return found


def built_in_code(method: str) -> ExperimentCode:
    """The code of an experiment that comes with Flatwords."""
    path = BUILT_IN / f"{method.replace('-', '_')}.py"
    return ExperimentCode(method, path, _read_module(path, path.stem)["defaults"], {})


@cache
def built_in_methods() -> list[str]:
    """The names of the experiments that come with Flatwords."""
    return sorted(path.stem.replace("_", "-") for path in BUILT_IN.glob("[a-z]*.py"))


def how_to_supply(report: Report, code: ExperimentCode) -> str:
    """Tell an author what to do about an experiment whose file is absent."""
    if code.modules:
        return f"Restore {code.path}."
    if code.method in MOVED:
        return (
            f'"{code.method}" is no longer built in. Copy content/experiments/{code.path.name} from the Flatwords '
            f"repository into {code.path.parent}, with the folders helpers/ and maths/ that lie beside it."
        )
    known = [
        *built_in_methods(),
        *get_close_matches(code.method, MOVED),
        *(name.replace("_", "-") for name in _python_files(report) if "." not in name),
    ]
    return f'There is no method "{code.method}" and no file {code.path}. {suggestion(code.method, known)}'


def code_files(report: Report) -> list[Path]:
    """The report's Python files that its experiments use."""
    used = {name for code in find_code(report).values() for name in code.modules}
    return [path for name, path in _python_files(report).items() if name in used]


def record_code(report: Report, codes: Iterable[ExperimentCode]) -> None:
    """Save what is known of the modules in use, for builds that lack their files."""
    modules = dict(sorted((name, module) for code in codes for name, module in code.modules.items()))
    if not modules:
        report.file(RECORD).unlink(missing_ok=True)
    elif json_text(modules) != json_text(_read_record(report)):
        lines = ",\n".join(f"{json_text(name)}:{json_text(module)}" for name, module in modules.items())
        write_whole(report.file(RECORD), f"{{\n{lines}\n}}\n")


def _read_record(report: Report) -> dict[str, Module]:
    path = report.file(RECORD)
    try:
        entries = json.loads(path.read_bytes()).items() if path.exists() else ()
        return {
            name: Module(digest=one["digest"], imports=list(one["imports"]), defaults=dict(one["defaults"]))
            for name, one in entries
        }
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise FlatwordsError(
            f"{path} is damaged ({error}). Restore it from version control, "
            f"or delete it and build with the files of {report.file(FOLDER)} in place."
        ) from error


def _python_files(report: Report) -> dict[str, Path]:
    folder = report.file(FOLDER)
    return {
        ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): path
        for path in files_under(folder)
        if path.suffix == ".py"
    }


def _with_imports(first: str, files: dict[str, Path], recorded: dict[str, Module]) -> dict[str, Module]:
    modules: dict[str, Module] = {}
    waiting = [first]
    while waiting:
        name = waiting.pop()
        if name not in modules and (name in files or name in recorded):
            modules[name] = _read_module(files[name], name) if name in files else recorded[name]
            waiting += modules[name]["imports"]
    return modules


def _read_module(path: Path, name: str) -> Module:
    package = name if path.stem == "__init__" else name.rpartition(".")[0]
    try:
        # Parsing takes 4 ms a file, which a rebuild with nothing to do would feel.
        source = path.read_bytes()
        key = [_this_file_digest(), digest(source), package]
        return json.loads(cached(key, lambda: json_text(_describe(source, package)).encode()))
    except (SyntaxError, ValueError) as error:
        line, cause = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise FlatwordsError(f"{path}:{line}: this is not valid Python: {cause}.") from error


@cache
def _this_file_digest() -> str:
    return digest(Path(__file__).read_bytes())


def _describe(source: bytes, package: str) -> Module:
    tree = ast.parse(source)
    return Module(
        digest=digest(_canonical(tree))[:16],
        imports=sorted(set(_relative_imports(tree, package))),
        defaults=_defaults(tree),
    )


def _canonical(node: Any) -> Any:
    """A syntax tree as plain values. `ast.dump` will not do: its text differs between versions of Python."""
    if isinstance(node, list):
        return [_canonical(item) for item in node if not _has_no_effect(item)]
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):
        # Some versions put empty strings between the parts of an f-string.
        return ["f", *(_canonical(part) for part in node.values if getattr(part, "value", None) != "")]
    if isinstance(node, ast.AST):
        # Newer versions add fields, which are empty wherever an older one can parse the code.
        fields = {name: _canonical(value) for name, value in sorted(ast.iter_fields(node))}
        return [
            type(node).__name__,
            {name: value for name, value in fields.items() if value not in (None, [])},
        ]
    return node


def _has_no_effect(node: Any) -> bool:
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def _relative_imports(tree: ast.Module, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = package.split(".") if package else []
            parts = base[: len(base) + 1 - node.level] + (node.module.split(".") if node.module else [])
            yield from (".".join(parts[:end]) for end in range(1, len(parts) + 1))
            # `from .folder import name` may name a module.
            yield from (".".join([*parts, alias.name]) for alias in node.names)


def _defaults(tree: ast.Module) -> dict[str, Any]:
    functions = {node.name: node.args for node in tree.body if isinstance(node, ast.FunctionDef)}
    if "run" not in functions:
        return {}
    run, defaults = functions["run"], {}
    positional = zip(run.args[len(run.args) - len(run.defaults) :], run.defaults, strict=False)
    for argument, default in [*positional, *zip(run.kwonlyargs, run.kw_defaults, strict=True)]:
        # Any other default is an expression, and is keyed as part of the code.
        with suppress(ValueError, TypeError):
            if default:
                defaults[argument.arg] = json.loads(json_text(ast.literal_eval(default)))
    return defaults
