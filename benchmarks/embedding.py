"""Time the embedding of passages beside sentence-transformers with its defaults.

    python benchmarks/embedding.py TEXTS PYTHON

PYTHON is an interpreter that has sentence-transformers. Run it on an idle machine.
"""

import json
import random
import subprocess
import sys
import time

import numpy as np

from grep_agent.records import no_progress
from grep_agent.search.encoder import Encoder
from grep_agent.search.hybrid import EMBEDDER
from grep_agent.search.meaning import units_of
from library import Shelf
from library.shelf import scan

SAMPLE = 400
REFERENCE = f"""
import json, sys, time
from sentence_transformers import SentenceTransformer
texts, model = json.load(sys.stdin), SentenceTransformer({EMBEDDER!r})
results = {{}}
for _ in range(2):  # as it loads, then in float32, which many processors run faster
    model.encode(texts[:8])
    started = time.perf_counter()
    vectors = model.encode(texts)
    results[str(model.dtype)] = time.perf_counter() - started, vectors.tolist()
    model.float()
print(json.dumps(results))
"""


def main() -> None:
    passages = [text for book in scan(Shelf(sys.argv[1])).books for _, text in units_of(book)]
    texts = random.Random(0).sample(passages, min(SAMPLE, len(passages)))
    encoder = Encoder(EMBEDDER, no_progress)
    encoder.embed(texts[:8])
    started = time.perf_counter()
    ours = encoder.embed(texts)
    our_s = time.perf_counter() - started
    output = subprocess.check_output(
        [sys.argv[2], "-c", REFERENCE], input=json.dumps(texts), text=True
    )
    print(f"{len(texts)} of {len(passages):,} passages in {our_s:.1f} s")
    for precision, (their_s, vectors) in json.loads(output).items():
        likeness = (ours * vectors).sum(axis=1) / np.linalg.norm(vectors, axis=1)
        print(
            f"sentence-transformers in {precision}: {their_s:.1f} s, "
            f"{their_s / our_s:.1f} times as long; mean cosine with ours {likeness.mean():.3f}"
        )


if __name__ == "__main__":
    main()
