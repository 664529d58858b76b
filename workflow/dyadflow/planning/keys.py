"""Short names that stand for values, code and file contents."""

import ast
import hashlib
import json
from functools import cache
from pathlib import Path

from dyadflow.errors import DyadflowError
from dyadflow.storage.atomic import write_text

KEY_LENGTH = 16
PACKAGE = Path(__file__).parents[1]
# Parameters enter a key by their values, and messages change no output.
INERT_MODULES = {"dyadflow", "dyadflow.errors", "dyadflow.parameters", "dyadflow.presets"}


def key_of(*values: object) -> str:
    text = json.dumps(values, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:KEY_LENGTH]


@cache
def code_key(step: str) -> str:
    """Stand for the code of a step and of all that it imports from this package."""
    codes: dict[str, str] = {}
    pending = [f"dyadflow.steps.{step}"]
    while pending:
        if (module := pending.pop()) not in codes:
            codes[module], imports = _parsed(module)
            pending += imports
    templates = sorted(PACKAGE.glob("report/*.html")) if "dyadflow.report.page" in codes else []
    return key_of(codes, [path.read_text(encoding="utf-8") for path in templates])


@cache
def _parsed(module: str) -> tuple[str, list[str]]:
    """Return a module's code without layout, comments or docstrings, and what it imports."""
    tree = ast.parse(_source(module).read_bytes())
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("dyadflow"):
            names += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
    imports = [name for name in names if name not in INERT_MODULES and _source(name).is_file()]
    return key_of(ast.dump(tree)), imports


def _source(module: str) -> Path:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


class ContentKeys:
    """Keys for files' contents, remembered so that an unchanged file is read only once."""

    def __init__(self, memory: Path) -> None:
        self.memory = memory
        try:
            self.known: dict[str, list[str]] = json.loads(memory.read_bytes())
        except (FileNotFoundError, ValueError):
            self.known = {}
        self.has_news = False

    def __call__(self, path: Path) -> str:
        try:
            status = path.stat()
            # The change time also shows a replacement that kept the size and modification time.
            state = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            name = str(path.absolute())
            if self.known.get(name, [None])[0] != state:
                with path.open("rb") as file:
                    digest = hashlib.file_digest(file, "sha256").hexdigest()
                self.known[name] = [state, digest[:KEY_LENGTH]]
                self.has_news = True
        except OSError as error:
            raise DyadflowError(f"{path} cannot be read: {error.strerror}.") from None
        return self.known[name][1]

    def save(self) -> None:
        if self.has_news:
            write_text(self.memory, json.dumps(self.known))
