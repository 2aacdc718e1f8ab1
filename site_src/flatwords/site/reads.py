"""Which results a figure rests on: those that its expressions name, and those that drawing it asks for."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from jinja2 import nodes
from jinja2.visitor import NodeVisitor

from flatwords.pipeline.view import Results

Read = tuple[str, ...]
"""The steps from a chapter's starting name, as ("maps", "everyday", "word2vec", "pca", "kept_10")."""

UNKNOWN = "*"
"""A step that is computed while the chapter runs. It stands for every choice, and later steps add nothing."""


def reads_by_line(template: nodes.Template) -> dict[int, set[Read]]:
    """Trace each printed expression back through the chapter's variables to the results that it names."""
    tracer = _Tracer()
    tracer.visit(template)
    return tracer.lines


class _Tracer(NodeVisitor):
    def __init__(self) -> None:
        self.lines: dict[int, set[Read]] = defaultdict(set)
        self.variables: dict[str, set[Read]] = {name: {(name,)} for name in ("maps", "experiments", "spaces")}

    def reads(self, node: nodes.Node) -> set[Read]:
        match node:
            case nodes.Name(name=name):
                return self.variables.get(name, set())
            case nodes.Getattr(attr=step) | nodes.Getitem(arg=nodes.Const(value=step)):
                return {_extended(read, str(step)) for read in self.reads(node.node)}
        return {_extended(read, UNKNOWN) for child in node.iter_child_nodes() for read in self.reads(child)}

    def assign(self, target: nodes.Node, reads: set[Read]) -> None:
        match target:
            case nodes.Name(name=name):
                self.variables[name] = reads
            case nodes.NSRef(name=name):
                self.variables[name] = self.variables.get(name, set()) | {
                    _extended(r, UNKNOWN) for r in reads
                }
            case nodes.Tuple(items=items):
                for item in items:
                    self.assign(item, reads)

    def visit_Assign(self, node: nodes.Assign) -> None:
        self.assign(node.target, self.reads(node.node))

    def visit_For(self, node: nodes.For) -> None:
        self.assign(node.target, {_extended(read, UNKNOWN) for read in self.reads(node.iter)})
        self.generic_visit(node)

    def visit_If(self, node: nodes.If) -> None:
        """Any branch may be the one taken, so afterwards a variable has the reads of them all."""
        before, after = self.variables, dict(self.variables)
        for branch in (node.body, node.elif_, node.else_):
            self.variables = dict(before)
            for child in branch:
                self.visit(child)
            after |= {name: after.get(name, set()) | reads for name, reads in self.variables.items()}
        self.variables = after

    def visit_Output(self, node: nodes.Output) -> None:
        for expression in node.nodes:
            self.lines[expression.lineno] |= self.reads(expression)


def _extended(read: Read, step: str) -> Read:
    return read if read[-1] == UNKNOWN else (*read, step)


class RecordingResults:
    """Stands in for the results while a figure is drawn, and notes which of them it asks for."""

    def __init__(self, results: Results, options: Mapping[str, Any]) -> None:
        self._results, self._options = results, options
        self.reads: list[Read] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._results, name)

    def maps(self, name: str) -> Any:
        """Note the maps, narrowed by the figure's option `only`, and return them."""
        steps = [
            f"{facet}={value}"
            for facet, values in self._options.get("only", {}).items()
            for value in (values if isinstance(values, list) else [values])
        ]
        self.reads.append(("maps", name, *steps))
        return self._results.maps(name)

    def experiment(self, name: str) -> Any:
        """Note the experiment, and return its result."""
        self.reads.append(("experiments", name))
        return self._results.experiment(name)
