"""Real models from the hub, in ONNX Runtime and in a real Ollama server."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from support.feature_world import NAMES
from tenacity import Retrying, stop_after_delay, wait_fixed

import nameatlas
from nameatlas.cli.main import main
from nameatlas.models.embedding.engine import RejectedBatchError, prompt
from nameatlas.models.embedding.ollama_engine import OllamaEngine
from nameatlas.models.embedding.onnx_engine import OnnxEngine
from nameatlas.warehouse.errors import MissingInputError

pytestmark = pytest.mark.services


def convert(script, *arguments, environment=None):
    tool = Path(os.environ["NAMEATLAS_TEST_TOOLS"]) / script
    subprocess.run([sys.executable, tool, *arguments], env=environment, check=True)


@pytest.fixture(scope="module")
def bert():
    files = ("config.json", "tokenizer.json", "model.safetensors")
    (folder,) = {Path(hf_hub_download("google-bert/bert-base-uncased", file)).parent for file in files}
    return folder


@pytest.fixture(scope="module")
def ollama_url(bert, tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        url = f"http://127.0.0.1:{free.getsockname()[1]}"
    environment = os.environ | {
        "OLLAMA_HOST": url,
        "OLLAMA_NO_CLOUD": "1",
        "HOME": str(tmp_path_factory.mktemp("ollama")),
    }
    with subprocess.Popen(["ollama", "serve"], env=environment) as server:
        try:
            Retrying(stop=stop_after_delay(60), wait=wait_fixed(0.2))(httpx.get, url)
            convert("bert_to_ollama.py", bert, "bert", environment=environment)
            yield url
        finally:
            server.terminate()


def test_both_engines_give_the_same_vectors(bert, ollama_url, tmp_path):
    convert("bert_to_onnx.py", bert, tmp_path)
    texts = [prompt(name) for name in ("Anna", "McKenzie", "D'Arcy", "Venkatanarasimharaju", *NAMES[:60])]
    in_process, served = OnnxEngine(tmp_path).embed(texts), OllamaEngine("bert", ollama_url).embed(texts)
    assert in_process.shape == served.shape == (len(texts), 768)
    assert (in_process * served).sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert np.array_equal((in_process @ served.T).argmax(axis=1), np.arange(len(texts)))


def test_ollamas_own_refusals_are_understood(ollama_url):
    with pytest.raises(MissingInputError, match="ollama pull absent"):
        OllamaEngine("absent", ollama_url)
    with pytest.raises(RejectedBatchError, match="context length"):
        OllamaEngine("bert", ollama_url).embed(["name: anna", "word " * 600])


def test_build_features_on_real_names_with_a_model_from_the_hub(monkeypatch):
    monkeypatch.setenv("NAMEATLAS_EMBEDDING_MODEL", "Xenova/all-MiniLM-L6-v2")
    monkeypatch.setenv("NAMEATLAS_FEATURE_NAMES", "2000")
    assert main(["build", "features"]) == 0
    ask = nameatlas.connect().execute
    assert ask("SELECT count(*), max(len(features)) FROM name_features").fetchall() == [(2000, 107 + 384)]
    assert ask("SELECT count(*) FROM name_map WHERE isfinite(x + y)").fetchall() == [(2000,)]
    assert "Mohammed" in [name for name, _ in ask("FROM similar_names('Mohamed')").fetchall()]
    errors = dict(ask("SELECT model, value FROM model_metrics WHERE metric = 'mse'").fetchall())
    assert errors["embedding_xgboost"] < 0.8 * errors["average"]
    assert len(nameatlas.Ranker().round()) == 21
