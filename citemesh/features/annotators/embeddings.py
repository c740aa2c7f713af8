"""The annotator `embeddings`: a sentence encoder's vector for each title and abstract."""

import hashlib
import json
import uuid
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citemesh.features.errors import FeatureError
from citemesh.runtime.files import replacing

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"

_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_MAX_TOKENS = 256


def annotate(
    paragraphs: pl.DataFrame, encoder: str = DEFAULT_ENCODER, folder: Path | None = None
) -> pl.DataFrame:
    """doc_id, and `vector`: an array of length 1."""
    texts = (
        paragraphs.filter(pl.col("part") != "body")
        .group_by("doc_id", maintain_order=True)
        .agg(pl.col("text").str.join(" "))
    )
    return texts.select("doc_id", vector=encode(texts["text"].to_list(), encoder, folder))


def encode(texts: Sequence[str], encoder: str, folder: Path | None) -> pl.Series:
    """With a `folder`, a text that is encoded there already is not encoded again."""
    by_digest = {_digest(text): text for text in texts}
    stored = _stored(folder, encoder, [*by_digest])
    if new := [digest for digest in by_digest if digest not in stored]:
        vectors = np.stack([_encoder(encoder).encode(by_digest[digest]) for digest in new])
        stored |= dict(zip(new, vectors, strict=True))
        if folder:
            folder.mkdir(exist_ok=True)
            with replacing(folder / f"{uuid.uuid4().hex}.parquet") as draft:
                rows = {"encoder": encoder, "text_md5": new, "vector": vectors}
                pl.DataFrame(rows).write_parquet(draft)
    if not texts:
        return pl.Series(_encoder(encoder).encode("")[None][:0])
    return pl.Series(np.stack([stored[_digest(text)] for text in texts]))


def _digest(text: str) -> str:
    return hashlib.md5(" ".join(text.split()).encode(), usedforsecurity=False).hexdigest()


def _stored(folder: Path | None, encoder: str, digests: list[str]) -> dict[str, np.ndarray]:
    is_wanted = (pl.col("encoder") == encoder) & pl.col("text_md5").is_in(digests)
    found: dict[str, np.ndarray] = {}
    for file in folder.glob("[!.]*.parquet") if folder else ():
        rows = pl.scan_parquet(file, glob=False).filter(is_wanted).collect()
        found |= dict(zip(rows["text_md5"], rows["vector"].to_numpy(), strict=True))
    return found


class _Encoder:
    def __init__(self, name: str) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer
        except ImportError:
            raise FeatureError(
                "embeddings need citemesh's extra `embeddings`; install it"
            ) from None
        graph = next(filter(None, (_file(name, file) for file in _GRAPHS)), None)
        if not graph or not (tokenizer := _file(name, "tokenizer.json")):
            raise FeatureError(
                f"{name} has no tokenizer.json and onnx/model.onnx, or cannot be reached; "
                "name a folder or a model on Hugging Face that has both"
            )
        settings = Tokenizer.from_file(tokenizer)
        settings.padding = settings.truncation = None
        self._tokenizer = settings.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Batches side by side keep the cores busy.
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        pooling = _file(name, "1_Pooling/config.json")
        self._takes_first = pooling and json.loads(pooling.read_text())["pooling_mode_cls_token"]

    def encode(self, text: str) -> NDArray[np.float32]:
        """One at a time, as a quantised model's result would depend on the rest of a batch."""
        *ids, end = self._tokenizer.encode(text).ids
        tokens = np.array([[*ids[: _MAX_TOKENS - 1], end]])
        given = {"input_ids": tokens, "attention_mask": np.ones_like(tokens)}
        inputs = {i.name: given.get(i.name, 0 * tokens) for i in self._session.get_inputs()}
        states = self._session.run(None, inputs)[0][0]
        vector: NDArray[np.float32] = states[0] if self._takes_first else states.mean(axis=0)
        return vector / np.linalg.norm(vector)


_encoder = cache(_Encoder)


def _file(encoder: str, name: str) -> Path | None:
    if (folder := Path(encoder)).is_dir():
        return folder / name if (folder / name).is_file() else None
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(encoder, name))
    except OSError, errors.EntryNotFoundError, errors.HFValidationError:
        return None
