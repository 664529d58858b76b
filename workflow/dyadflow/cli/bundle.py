"""Where the Snakefile, config and profiles are: inside an installed package, or in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
WORKFLOW = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parents[1]
PROJECT_CONFIG = Path("dyadflow.yaml")
