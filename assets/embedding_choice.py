"""Which embedding model the settings ask for."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from nameatlas.models.embedding.engine import Engine, prompt
from nameatlas.warehouse.errors import MissingInputError, NameAtlasError
from nameatlas.warehouse.files import fingerprint, write_json
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.progress import say

DEFAULT_MODELS = {"onnx": "nomic-ai/nomic-embed-text-v1.5", "ollama": "nomic-embed-text"}
DEFAULT_WIDTH = 768
_PINS_FILE = "pins/embedding-models.json"


@dataclass(frozen=True)
class EmbeddingModel:
    engine: str
    name: str
    identity: str
    width: int

    def save(self, path: Path) -> None:
        write_json(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> "EmbeddingModel":
        return cls(**json.loads(path.read_bytes()))


def cache_root(settings: Settings) -> Path:
    return settings.home / "embeddings"


def open_engine(settings: Settings) -> Engine:
    if settings.embedding_engine == "ollama":
        from nameatlas.models.embedding.ollama_engine import OllamaEngine

        return OllamaEngine(_model_name(settings), settings.ollama_url)
    from nameatlas.models.embedding.onnx_engine import OnnxEngine

    return OnnxEngine(_model_folder(settings) or _pinned_hub_model(settings))


def asks_a_server(settings: Settings) -> bool:
    """Whether `open_engine` would."""
    if settings.embedding_engine == "ollama":
        return True
    if _model_folder(settings):
        return False
    from huggingface_hub import try_to_load_from_cache

    from nameatlas.models.embedding.onnx_engine import MODEL_FILES

    name = _model_name(settings)
    revision = _pinned_revisions(settings).get(name)
    return not (revision and all(try_to_load_from_cache(name, file, revision=revision) for file in MODEL_FILES))


def _model_folder(settings: Settings) -> Path | None:
    folder = settings.folder / Path(_model_name(settings)).expanduser()
    return folder if folder.is_dir() else None


def _pinned_hub_model(settings: Settings) -> Path:
    """The revision first fetched stays, so that a change at the hub never moves the vectors by itself."""
    from nameatlas.models.embedding.hub import fetch_model

    name, revisions = _model_name(settings), _pinned_revisions(settings)
    if name not in revisions:
        say(f"downloading {name} from huggingface.co")
    folder = fetch_model(name, revisions.get(name))
    if name not in revisions:
        write_json(settings.home / _PINS_FILE, revisions | {name: folder.name})
    return folder


def _pinned_revisions(settings: Settings) -> dict[str, str]:
    file = settings.home / _PINS_FILE
    try:
        return json.loads(file.read_bytes()) if file.exists() else {}
    except ValueError as error:
        raise NameAtlasError(f"{file} is damaged: delete it to take the hub's newest revisions") from error


def identify_model(settings: Settings) -> EmbeddingModel:
    """A model that is out of reach today is taken to be as it last was, so that its cached vectors still serve."""
    name = _model_name(settings)
    note = cache_root(settings) / f"{fingerprint([settings.embedding_engine, name])}.json"
    last_seen = _read_note(note)
    try:
        engine = open_engine(settings)
    except MissingInputError:
        if last_seen is None:
            raise
        return last_seen
    if last_seen and last_seen.identity == engine.identity:
        return last_seen
    width = DEFAULT_WIDTH if name in DEFAULT_MODELS.values() else engine.embed([prompt("Ada")]).shape[1]
    model = EmbeddingModel(settings.embedding_engine, name, engine.identity, width)
    model.save(note)
    return model


def reopen_engine(settings: Settings, model: EmbeddingModel) -> Engine:
    """The engine for a model that the build has already counted on, so it is too late to leave it out."""
    try:
        engine = open_engine(settings)
    except MissingInputError as error:
        raise NameAtlasError(f"there are new names to embed, but {error}") from error
    if engine.identity != model.identity:
        raise NameAtlasError(f"the embedding model is no longer {model.name} as this build found it: build again")
    return engine


def _model_name(settings: Settings) -> str:
    return settings.embedding_model or DEFAULT_MODELS[settings.embedding_engine]


def _read_note(note: Path) -> EmbeddingModel | None:
    try:
        return EmbeddingModel.load(note)
    except (FileNotFoundError, ValueError):
        return None
