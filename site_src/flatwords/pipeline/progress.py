"""Telling the author what is being computed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(total: int) -> Iterator[Callable[[str, float], None]]:
    """Yield a function to call with each finished result. A terminal also gets a bar that shows time passing."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(highlight=False, markup=False)
    console.print(f"Computing {total} result{'s' * (total != 1)}.")
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=total)

        def tell(name: str, seconds: float) -> None:
            console.print(f"{seconds:6.1f} s  {name}", soft_wrap=True)
            bar.advance(task)

        yield tell


@contextmanager
def embedding_progress() -> Iterator[Callable[[int, int], None]]:
    """Yield a function to call with how many texts are embedded, and of how many. A log gets a line for each tenth."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console = Console(highlight=False, markup=False)
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", visible=False)

        def show(done: int, total: int) -> None:
            if not done:
                console.print(f"Embedding {total:,} new text{'s' * (total != 1)} on this computer.")
            elif not console.is_terminal and 10 * done // total > 10 * bar.tasks[0].completed // total:
                console.print(f"  {done:,} of {total:,}")
            bar.update(task, completed=done, total=total, visible=True)

        yield show
