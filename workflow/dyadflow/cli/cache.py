"""`dyadflow cache`: the disk use by stage, and cleaning."""

from rich.console import Console
from rich.filesize import decimal
from rich.table import Column, Table

from dyadflow.planning.cache import CACHE, SUFFIXES
from dyadflow.planning.references import CachedFile, remove_unused, survey


def cache(clean: bool) -> None:
    if not CACHE.is_dir():
        print(f"There is no cache here ({CACHE}).")
        return
    if clean:
        removed = remove_unused()
        print(f"Removed {len(removed)} files, {_size(removed)}.")
    files = survey()
    by_stage: dict[str, list[CachedFile]] = {stage: [] for stage in SUFFIXES}
    for file in files:
        by_stage.setdefault(file.stage, []).append(file)

    numbers = (Column(name, justify="right") for name in ("files", "size", "unused"))
    table = Table("stage", *numbers, box=None)
    for stage, members in (by_stage | {"total": files}).items():
        if members:
            unused = [file for file in members if not file.in_use]
            table.add_row(stage, str(len(members)), _size(members), _size(unused))
    Console(markup=False).print(table)
    if not all(file.in_use for file in files):
        print("To remove what no experiment in results/ refers to: dyadflow cache --clean")


def _size(files: list[CachedFile]) -> str:
    return decimal(sum(file.size for file in files)) if files else "-"
