"""Getting a teacher's files from the model hub, and running its network."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from costs.common.errors import UniselError, needs_extra


class NotDownloaded(UniselError):
    """The hub does not have a file, or cannot be reached."""


def download(repository: str, name: str) -> Path:
    """Return a file of the hub's, from its client's cache if that has it."""
    with needs_extra("distill", "a teacher from the model hub"):
        from huggingface_hub import hf_hub_download
    try:
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # the client's own errors, and those of whatever HTTP library it has
        raise NotDownloaded(
            f"cannot download {name} from https://huggingface.co/{repository}"
            f" ({type(error).__name__}): check the connection, or give the teacher as a file"
        ) from error


def open_network(path: Path) -> Any:
    """Each call takes one core. Sentences side by side are quicker than one on all cores."""
    with needs_extra("distill", "a neural teacher, which runs only on Python 3.14,"):
        import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every length of sentence
    options.log_severity_level = 4  # a fault is raised, and need not be printed too
    with blamed_on_network(path.name):
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


@contextmanager
def blamed_on_network(name: str) -> Iterator[None]:
    """Surround a call of onnxruntime, whose errors share no class of their own."""
    try:
        yield
    except Exception as error:
        cause = str(error).partition("\n")[0][:300]
        raise UniselError(f"cannot run {name}: {cause}") from error
