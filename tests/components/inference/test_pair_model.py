"""Building, downloading and running the reading models. A loopback server stands in for huggingface.co."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import onnx
import pytest

from brain_components.embedders.onnx import OnnxTextEmbedder
from brain_components.errors import ModelUnavailableError
from brain_components.inference.onnx_export import export
from brain_components.inference.pair_model import PUBLISHED_FILE, fetch_pair_model, load_pair_model

RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
PAIR = ("What do tyres cost?", "A set of four tyres for the van costs 640 euros, fitted and balanced. " * 12)


@pytest.mark.parametrize("name", [RANKER, "deepset/tinyroberta-squad2", "cross-encoder/nli-deberta-v3-xsmall"])
@pytest.mark.filterwarnings("ignore")
def test_a_built_model_agrees_with_pytorch(name):
    transformers = pytest.importorskip("transformers")
    pytest.importorskip("torch")
    (ours,) = load_pair_model(name, None, "model", []).predict([PAIR])
    folder = fetch_pair_model(name, None, "model")
    head = "QuestionAnswering" if "squad" in name else "SequenceClassification"
    model = getattr(transformers, f"AutoModelFor{head}").from_pretrained(folder)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    theirs = model(**tokenizer(*PAIR, return_tensors="pt", return_token_type_ids=name == RANKER))
    for output, logits in ours.outputs.items():
        assert np.abs(logits - theirs[output][0].detach().numpy()).mean() < 0.4


def test_a_model_of_the_wrong_kind_or_a_damaged_one_is_named(tmp_path):
    with pytest.raises(ModelUnavailableError, match="is no reading model"):
        load_pair_model(RANKER, None, "reading model", ["start_logits"])
    for file in ("config.json", "tokenizer.json", "own.onnx"):
        (tmp_path / file).write_text("{}", encoding="utf-8")
    with pytest.raises(ModelUnavailableError, match="replace or delete"):
        load_pair_model(str(tmp_path), "own.onnx", "cross-encoder", [])


@pytest.fixture
def hub(tmp_path):
    """Serves the files of `hub.folder` as any model's, and lists those that were fetched."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_HEAD(self):
            name = self.path.partition("/resolve/")[2].partition("/")[2]
            file = server.folder / name
            self.send_response(200 if file.is_file() else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha1(name.encode()).hexdigest())
            self.send_header("Content-Length", str(file.stat().st_size if file.is_file() else 0))
            self.end_headers()
            return file

        def do_GET(self):
            if (file := self.do_HEAD()).is_file():
                server.fetched.append(file.name)
                self.wfile.write(file.read_bytes())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.fetched = tmp_path / "served", []
        shutil.copytree(fetch_pair_model(RANKER, None, "model"), server.folder)
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def score(address, cache):
    """The relevance of a passage and the notices, from a process with a cache of its own."""
    script = (
        "from haystack import Document; from brain_components import events;"
        "from brain_components.answering.cross_encoder import CrossEncoderScorer; events.NOTICE.set(print);"
        "out = CrossEncoderScorer('some/ranker').run('What do tyres cost?', [Document(content='Tyres cost 640.')]);"
        "print(*out.get('notices', ()), out['documents'][0].meta.get('relevance'), sep='\\n')"
    )
    env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    env |= {"HF_ENDPOINT": address, "HF_HOME": str(cache), "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
    prelude = "from brain.quick_start import speed_up_imports; speed_up_imports();"
    done = subprocess.run([sys.executable, "-c", prelude + script], env=env, capture_output=True, text=True, check=True)
    *notices, relevance = done.stdout.splitlines()
    return None if relevance == "None" else float(relevance), notices


def test_a_download_is_announced_with_its_size_and_progress_and_happens_once(hub, tmp_path, dead_address):
    relevance, notices = score(hub.url, tmp_path / "cache")
    assert "some/ranker (92 MB)" in notices[0] and notices[-1].endswith("100% (92 of 92 MB)"), notices
    assert relevance > 0
    assert score(dead_address, tmp_path / "cache") == (relevance, [])


def test_a_publishers_onnx_file_is_fetched_in_place_of_the_checkpoint(hub, tmp_path):
    export(hub.folder, tmp_path / "model.onnx")
    (hub.folder / "onnx").mkdir(exist_ok=True)
    onnx.save(onnx.load(tmp_path / "model.onnx"), hub.folder / PUBLISHED_FILE)
    assert score(hub.url, tmp_path / "cache")[0] > 0
    assert "model.safetensors" not in hub.fetched


def test_offline_the_passages_go_through_with_a_notice(tmp_path, dead_address):
    relevance, (notice,) = score(dead_address, tmp_path / "cache")
    assert relevance is None and "could not be downloaded" in notice and "`light` swap" in notice


@pytest.mark.parametrize("name", ["97m-multilingual-r2", "small-english-r2"])
@pytest.mark.filterwarnings("ignore")
def test_a_built_embedder_agrees_with_pytorch(name):
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    name = f"ibm-granite/granite-embedding-{name}"
    # The second text is longer than the window of the local layers.
    ours = [OnnxTextEmbedder(name, None, "cls").run(text)["embedding"] for text in PAIR]
    folder = fetch_pair_model(name, None, "model")
    model = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    for text, vector in zip(PAIR, ours, strict=True):
        theirs = model(tokenizer(text, return_tensors="pt")["input_ids"]).last_hidden_state[0, 0].detach().numpy()
        assert np.dot(vector, theirs) / np.linalg.norm(theirs) > 0.99
