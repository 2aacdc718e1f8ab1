"""report.toml: what a report is called, and which maps and experiments it rests on."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from flatwords.config.validation import ADDRESS, ID_ORDER, LANGUAGE, NAME, NOT_BLANK, validate
from flatwords.errors import FlatwordsError, raise_problems, suggestion
from flatwords.files import read_text
from flatwords.records import FEWEST_WORDS, MAX_WORDS, Role

FORMAT = 2
"""Format 1 has the same keys or fewer, and is read as it stands."""

# By the start of tomllib's message.
SYNTAX_ADVICE = {
    "Cannot": "A key or a [heading] may be given only once. Take one out.",
    "Unclosed array": 'A list goes in square brackets, with commas: ["pca", "tsne"].',
    "Expected newline": 'Write one setting a line, numbers without commas, and a quote inside text as \\".',
    "Invalid value": "Text goes in straight quotes, and true and false in lower case.",
    "Invalid hex": "A path with backslashes goes in 'single' quotes.",
    "Unescaped": "A path with backslashes goes in 'single' quotes.",
    "Illegal character": "Text needs a straight quote at each end.",
    "": 'Each line is a [heading], a key = "value", or a comment after #.',
}


def _one_or_many(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _without_repeats(values: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


def _without_escapes(path: str) -> str:
    # Between double quotes, the backslashes of "C:\temp\new.txt" make a tab and a line break.
    if not path or any(sign < " " for sign in path):
        raise ValueError("give a name or a path, and put a path with backslashes in 'single' quotes")
    return path


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError as error:
        raise ValueError(f'"{name}" is not an encoding. Give one such as "utf-8" or "cp1251"') from error
    return name


Encoding = Annotated[str, AfterValidator(_known_encoding)]
Location = Annotated[str, AfterValidator(_without_escapes)]
Name = Annotated[str, Field(pattern=NAME)]
Several = (BeforeValidator(_one_or_many), AfterValidator(_without_repeats))
Names = Annotated[list[str], *Several]
ColumnNames = Annotated[list[Annotated[str, BeforeValidator(str)]], *Several]
Values = Annotated[list[Any], BeforeValidator(_one_or_many), Field(min_length=1)]
Address = Annotated[str, Field(pattern=ADDRESS)]


class Table(BaseModel):
    """A table of report.toml. An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Space(Table):
    """A [spaces] table: where some vectors come from, and how their file is read."""

    source: Location
    labels: Location | None = None
    model: Location | None = None
    """With a sentence model, the source holds texts and not vectors."""
    columns: dict[Role, ColumnNames] | None = None
    """The name of the column for each role. With none given, they are worked out as `new` does."""
    encoding: Encoding | None = None
    title: str | None = None
    credit: str | None = None
    licence: str | None = None

    @model_validator(mode="after")
    def has_no_labels_for_texts(self) -> Self:
        """Refuse a label file beside texts, which would be ignored."""
        if self.model and self.labels:
            raise ValueError('texts take no "labels": put them in a column of the same table')
        return self


class WordSet(Table):
    """A [words] table: which rows to plot."""

    file: Location | None = None
    top: Annotated[int, Field(ge=FEWEST_WORDS, le=MAX_WORDS)] | None = None
    all: bool = False
    encoding: Encoding | None = None
    whole_words: bool = False
    top_of: Names = []
    """Pick the rows from the first of these spaces, and look them up in any other. Otherwise each gives its own.

    With `top`, only words that all of these spaces have are counted.
    """
    id_order: Annotated[str, Field(pattern=ID_ORDER)] | None = None
    """A count and a hash of the source's ids, from when a list or layout had its ids replaced by row numbers."""

    @model_validator(mode="after")
    def has_one_origin(self) -> Self:
        """Refuse a table that chooses its rows in two ways, or in none."""
        if (self.file is not None) + (self.top is not None) + self.all != 1:
            raise ValueError('give either "file" or "top", or all = true')
        return self


class Study(Table):
    """One set of words, flattened in every combination of some spaces, reducers, dimensions and seeds."""

    spaces: Annotated[Names, Field(min_length=1)]
    words: str
    reducers: Names = ["pca", "tsne"]
    dims: Annotated[list[Literal[2, 3]], *Several, Field(min_length=1)] = [2]
    seeds: Annotated[list[Annotated[int, Field(ge=0, lt=2**32)]], *Several, Field(min_length=1)] = [0]
    tune: bool = True
    settings: dict[str, dict[str, Values]] = {}
    sweep: dict[str, Values] = {}
    centre: bool = False
    metric: Literal["cosine", "euclidean"] = "cosine"
    positive: Names = []
    coords: Location | None = None
    coords_title: str = "The author's map"
    publish_vectors: bool = False
    topics: bool = False
    topic_names: dict[str, Annotated[str, Field(pattern=NOT_BLANK)]] = {}
    """The author's name for a topic, by the name that it was given."""


class Experiment(Table):
    """An experiment may read only what it names here, since that is what its result is keyed on."""

    method: str | None = None
    spaces: Names = []
    words: Names = []
    maps: Names = []
    sources: Names = []
    files: Names = []
    settings: dict[str, Any] = {}


class FileCredit(Table):
    """Who made a word list or an experiment's file. It is shown with the figures that rest on the file."""

    title: str = ""
    credit: str = ""
    licence: str = ""
    url: Address = ""


class Settings(Table):
    """The whole of report.toml."""

    format: int = 1
    title: Annotated[str, Field(pattern=NOT_BLANK)] = "A map of words"
    description: str = ""
    author: str = ""
    language: Annotated[str, Field(pattern=LANGUAGE)] = "en"
    url: Address = ""
    repository: Address = ""
    blocked_words: Location | None = None
    spaces: dict[Name, Space] = {}
    words: dict[Name, WordSet] = {}
    maps: dict[Name, Study] = {}
    experiments: dict[Name, Experiment] = {}
    files: dict[Location, FileCredit] = {}


@dataclass(frozen=True)
class Report:
    """A report's settings, and where it lies."""

    content: Path
    """The folder that holds report.toml. Every path in that file starts from here."""
    settings: Settings

    @property
    def path(self) -> Path:
        return self.content / "report.toml"

    def file(self, name: str) -> Path:
        return self.content / name.replace("\\", "/")


def load_report(folder: Path) -> Report:
    """Read and check a report's report.toml, or raise an error that lists its faults."""
    path = folder / "content" / "report.toml"
    if not path.is_file():
        raise FlatwordsError(
            f"{path}: there is no such file. Name a report's folder, or start one with `flatwords new`."
        )
    text = read_text(path)
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        advice = next(advice for start, advice in SYNTAX_ADVICE.items() if str(error).startswith(start))
        if "\N{NO-BREAK SPACE}" in text:
            advice += " The file also has no-break spaces, as pasted text may: type those spaces again."
        raise FlatwordsError(f"{path}: {error}. {advice}") from error
    if str(table.get("format", 1)) not in map(str, range(1, FORMAT + 1)):
        raise FlatwordsError(
            f"{path}: format is {table['format']!r}, but this Flatwords reads up to {FORMAT}. Upgrade Flatwords."
        )
    report = Report(path.parent, validate(Settings, table, str(path)))
    raise_problems([f"{path}: {problem}" for problem in _broken_references(report)])
    return report


def _broken_references(report: Report) -> Iterator[str]:
    settings = report.settings

    def unknown(key: str, names: Iterable[str | None], section: str) -> Iterator[str]:
        known = getattr(settings, section)
        for name in names:
            if name is not None and name not in known:
                yield f'"{key}" names "{name}", but there is no [{section}.{name}]. {suggestion(name, known)}'

    def absent(key: str, names: Iterable[str | None]) -> Iterator[str]:
        for name in names:
            if name is not None and not report.file(name).is_file():
                yield f'"{key}" names {name}, but there is no file {report.file(name)}. Correct the path.'

    yield from absent("blocked_words", [settings.blocked_words])
    yield from absent("files", settings.files)
    for name, words in settings.words.items():
        yield from absent(f"words.{name}.file", [words.file])
        yield from unknown(f"words.{name}.top_of", words.top_of, "spaces")
    for name, study in settings.maps.items():
        yield from unknown(f"maps.{name}.spaces", study.spaces, "spaces")
        yield from unknown(f"maps.{name}.words", [study.words], "words")
        yield from absent(f"maps.{name}.coords", [study.coords])
        if not study.reducers and not study.coords:
            yield f'"maps.{name}.reducers" is empty. Name at least one.'
    for name, experiment in settings.experiments.items():
        for section in ("spaces", "words", "maps"):
            yield from unknown(f"experiments.{name}.{section}", getattr(experiment, section), section)
        yield from absent(f"experiments.{name}.files", experiment.files)
        if name in settings.maps:
            yield f"[experiments.{name}] and [maps.{name}] share a name. Rename one."
