"""Keeping content/results/ to the results that the report uses."""

import shutil

from flatwords.pipeline import store
from flatwords.pipeline.experiment_code import record_code
from flatwords.pipeline.sources import record_sources
from flatwords.pipeline.status import unused_files
from flatwords.pipeline.view import Results


def tidy(results: Results) -> int:
    """Leave exactly the planned results in content/results/, and return how many others were moved out."""
    report = results.report
    for key, job in results.plan.jobs.items():
        saved, path = results.saved[key], store.job_path(report, job)
        if saved.path is None:
            store.save(report, job, saved)
        elif saved.path != path:
            store.move(saved.path, path)
    folders = store.unused_folder(report), store.results_folder(report)
    for key, path in (file for folder in folders for file in store.saved_files(folder)):
        if key in results.plan.jobs and path != store.job_path(report, results.plan.jobs[key]):
            # An earlier version of a result, under an earlier name or set aside.
            set_aside = not path.is_relative_to(store.results_folder(report))
            for file in (path, *(store.parts_of(path) if set_aside else ())):
                file.unlink()
    unused = unused_files(results)
    for path in unused:
        store.move(path, store.unused_folder(report, create=True) / path.parent.name / path.name)
    store.remove_leftovers(report, results.saved)
    # Last, so that a build which dies on a new source leaves the old source's results usable.
    record_sources(report, results.sources)
    record_code(report, results.plan.experiment_code.values())
    return len(unused)


def prune(results: Results) -> int:
    """Delete the unused results, and return how many there were."""
    folder = store.unused_folder(results.report)
    count = len(store.saved_files(folder))
    if folder.exists():
        shutil.rmtree(folder)
    return count
