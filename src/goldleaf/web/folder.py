"""Moving a finished site into its folder, replacing an earlier report but none of the user's files."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os.path import lexists
from pathlib import Path

from goldleaf.common.errors import GoldleafError
from goldleaf.common.files import write_atomic
from goldleaf.common.json_io import dump_json, read_json
from goldleaf.common.wording import format_list
from goldleaf.datasets.listing import visible
from goldleaf.web.names import FOLDERS, OWN_FILE

LISTING = "goldleaf-report.json"
_DRAFT = ".goldleaf-draft"


@contextmanager
def site_draft(out: Path) -> Iterator[Path]:
    """A folder to build in. If the block succeeds, its files replace those of any earlier report in `out`.

    A file that no report wrote is never changed or removed. If the block fails, `out` gains nothing.
    """
    if out.exists() and not out.is_dir():
        raise GoldleafError(f"{out} is a file. Give --out a folder.")
    earlier = _listed(out)
    _refuse_clashes(out, {"index.html"} - earlier)
    draft, is_new = out / _DRAFT, not out.exists()
    # A killed report leaves its draft, which may hold values.
    shutil.rmtree(draft, ignore_errors=True)
    for name in FOLDERS:
        (draft / name).mkdir(parents=True)
    try:
        yield draft
        _publish(draft, out, earlier)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        if is_new:
            _remove_if_empty(out)


def _publish(draft: Path, out: Path, earlier: set[str]) -> None:
    inside = {name: {f"{name}/{entry.name}" for entry in visible(draft / name)} for name in FOLDERS}
    files = {entry.name for entry in visible(draft) if entry.name not in FOLDERS}.union(*inside.values())
    # A folder that `out` lacks holds no clash, and moves in one step.
    whole = [name for name in FOLDERS if inside[name] and not lexists(out / name)]
    singly = files.difference(*(inside[name] for name in whole))
    _refuse_clashes(out, singly - earlier)
    # Listed before they move, so that the next report cleans up even if this one stops half way.
    _list(out, files | earlier)
    for name in earlier - files:
        (out / name).unlink(missing_ok=True)
    for name in (*whole, *singly):
        (draft / name).replace(out / name)
    for folder in {(out / name).parent for name in earlier - files}:
        _remove_if_empty(folder)
    _list(out, files)


def _refuse_clashes(out: Path, names: set[str]) -> None:
    clashes = {name for name in names if (out / name).exists()}
    clashes |= {top for name in names if (out / (top := name.split("/")[0])).is_file()}
    if clashes:
        raise GoldleafError(
            f"{out} already holds {format_list(sorted(clashes), 3)}, which no goldleaf report wrote. Give "
            f"--out another folder, so that nothing is overwritten."
        )


def _listed(out: Path) -> set[str]:
    file = out / LISTING
    if not file.exists():
        return set()
    advice = "It lists an earlier report's files. Delete that report, or give --out another folder."
    try:
        names = read_json(file)["files"]
        return {name for name in names if OWN_FILE.fullmatch(name)}
    except GoldleafError as error:
        raise GoldleafError(f"{error} {advice}") from None
    except (KeyError, TypeError):
        raise GoldleafError(f"{file} is damaged. {advice}") from None


def _list(out: Path, files: set[str]) -> None:
    write_atomic(out / LISTING, dump_json({"tool": "goldleaf", "files": sorted(files)}, indent=1).encode())


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
