"""Fetching an ONNX model from huggingface.co."""

from http import HTTPStatus
from pathlib import Path

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

from nameatlas.models.embedding.onnx_engine import MODEL_FILES
from nameatlas.warehouse.errors import MissingInputError

# The hub answers 401 to a stranger who asks for a model that doesn't exist.
_NOT_THERE = (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND)


def fetch_model(model: str, revision: str | None) -> Path:
    """Its folder in the hub's cache, which is named by the revision. A cached revision needs no network."""
    graph, tokenizer = MODEL_FILES
    try:
        folder = Path(hf_hub_download(model, tokenizer, revision=revision)).parent
        hf_hub_download(model, graph, revision=folder.name)
    except Exception as error:  # the hub's own errors, its HTTP client's, and ValueError for a malformed id
        raise MissingInputError(
            f"the embedding model {model} is not a folder and could not be downloaded from huggingface.co: "
            f"{_cause(error)}"
        ) from error
    return folder


def _cause(error: BaseException) -> str:
    # The library blames the connection for every fault, a refusal included.
    if isinstance(error, LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    if not isinstance(error, HfHubHTTPError):
        return str(error).strip().partition("\n")[0] or "the connection failed"
    answer = f"the server answered {error.response.status_code} {error.response.reason_phrase}"
    if error.response.status_code in _NOT_THERE:
        return f"{answer}. Name a public model that has {' and '.join(MODEL_FILES)}"
    return answer
