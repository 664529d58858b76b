"""A pretrained network's files: where they are, what they hold, and loading them."""

import json
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dyadflow.config.parameters import NetworkParameters
from dyadflow.errors import DyadflowError
from dyadflow.io.artifacts.formats import DIGEST_LENGTH, digest_of

LIBRARIES = ("huggingface_hub", "torch", "transformers")
CONFIG, PREPROCESSING, WEIGHTS = "config.json", "*preprocessor_config.json", "model*.safetensors"
INDEX = "model.safetensors.index.json"
FILES = (CONFIG, PREPROCESSING, WEIGHTS, INDEX)
NO_EXTRA = (
    'A pretrained network needs an extra. In the checkout, run: pip install ".[pretrained]"\n'
    "On Linux, this first spares you gigabytes of GPU libraries: "
    "pip install torch --index-url https://download.pytorch.org/whl/cpu"
)


def find_network(
    parameters: NetworkParameters, digest: Callable[[Path], str] = digest_of
) -> tuple[Path, NetworkParameters]:
    """Return its folder, and the parameters with all that it takes to find these weights again.

    The hub is asked only if there is no copy yet. Weights of another digest are refused.
    """
    if not all(map(find_spec, LIBRARIES)):
        raise DyadflowError(NO_EXTRA)
    name = str(parameters.model)
    if (folder := Path(name).expanduser().absolute()).is_dir():
        where = {"model": folder.as_posix(), "revision": None}
    else:
        folder = _from_the_hub(name, parameters.revision)
        where = {"revision": folder.name}
    if not _has_weights(folder):
        raise DyadflowError(
            f"The network {name} needs a config.json and its weights as model.safetensors. Other "
            "formats are not read, since they can run code."
        )
    listing = [(file.name, digest(file)) for file in _files(folder, FILES)]
    found = sha256(json.dumps(listing).encode()).hexdigest()[:DIGEST_LENGTH]
    if parameters.digest not in (None, found):
        raise DyadflowError(
            f"The network {name} has other weights than those that were used before: their digest "
            f"is {found}, and not {parameters.digest}. Give a model its own weights with "
            "--network FOLDER. To train with these, take network.digest out of the config."
        )
    return folder, parameters.model_copy(update=where | {"digest": found})


def _from_the_hub(name: str, revision: str | None) -> Path:
    from huggingface_hub import errors, snapshot_download

    wanted: dict[str, Any] = {"revision": revision, "allow_patterns": list(FILES)}
    try:
        with suppress(FileNotFoundError):
            folder = Path(snapshot_download(name, local_files_only=True, **wanted))
            if _has_weights(folder) and _files(folder, [PREPROCESSING]):
                return folder
        print(f"Downloading the network {name}, which is done only once.", file=sys.stderr)
        return Path(snapshot_download(name, **wanted))
    except (errors.HFValidationError, errors.RepositoryNotFoundError):
        raise DyadflowError(
            f"The network {name} is no folder, and no model that is open to you on the Hugging "
            "Face hub."
        ) from None
    except Exception as error:  # each of the hub's transports has errors of its own
        raise DyadflowError(
            f"The network {name} is no folder, has no copy here, and could not be downloaded: "
            f"{str(error.__cause__ or error).splitlines()[0]}\n"
            f"With a connection, run: hf download {name} --local-dir FOLDER\n"
            "Bring that folder here, and give it as network.model, or to a model as --network."
        ) from None


def _files(folder: Path, patterns: Sequence[str]) -> list[Path]:
    files = (file for file in sorted(folder.iterdir()) if file.is_file())
    return [file for file in files if any(fnmatch(file.name, one) for one in patterns)]


def _has_weights(folder: Path) -> bool:
    """A download that was stopped leaves some of the files."""
    needed = {"model.safetensors"}
    if (folder / INDEX).exists():
        needed = set(_settings(folder / INDEX).get("weight_map", {}).values()) or needed
    return {CONFIG, *needed} <= {file.name for file in _files(folder, FILES)}


def _settings(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (TypeError, ValueError) as error:
        raise DyadflowError(f"{file} cannot be read: {error}") from None


def read_settings(folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return those of the part of the network that sees, and those of its preprocessing."""
    config, preprocessing = _settings(folder / CONFIG), _files(folder, [PREPROCESSING])
    seeing = config | (config.get("vision_config") or {})
    return seeing, _settings(preprocessing[-1]) if preprocessing else {}


def load_network(folder: Path, frames: int) -> Any:
    """Return the part of the network that sees, in float32."""
    from transformers import AutoConfig, AutoModel, logging

    logging.set_verbosity_error()  # the heads that it leaves out are of no concern
    logging.disable_progress_bar()
    safely = {"local_files_only": True, "trust_remote_code": False}
    try:
        config = AutoConfig.from_pretrained(folder, **safely)
        network, loaded = AutoModel.from_pretrained(
            folder,
            config=config,
            use_safetensors=True,
            dtype="float32",
            output_loading_info=True,
            **safely,
        )
    except Exception as error:  # files of the wrong shape may raise nearly anything
        cause = str(error).strip().splitlines()[0]
        raise DyadflowError(f"The network in {folder} cannot be loaded: {cause}") from None
    # transformers fills what is missing with random numbers.
    if missing := sorted(key for key in loaded["missing_keys"] if not key.startswith("pooler.")):
        raise DyadflowError(f"The network in {folder} lacks weights, such as {missing[0]}.")
    if loaded["missing_keys"]:
        network.pooler = None
    seeing = getattr(network, "vision_model", network)
    if config.model_type == "xclip":
        for layer in seeing.encoder.layers:
            layer.num_frames = frames  # they exchange messages, however many they are
        # Only each frame's first token is read in the end.
        layer.mlp.register_forward_pre_hook(lambda _, inputs: inputs[0][:, :1])
    return seeing
