"""Inference, timed in whichever `paddle` is importable.

serving.py NAME FOLDER prints one line of JSON. Real Paddle writes the model there, so run it first.
"""

import os
import sys
from pathlib import Path

import numpy as np
import paddle
from paddle import inference, nn
from paddle.vision import models
from timing import report

IS_REAL = paddle.__name__ == "paddle"
SETTLE_SECONDS = 0 if IS_REAL else 15
random = np.random.default_rng(0)


def predictor(name, folder):
    """One image of 224 x 224, from a NumPy array to a NumPy array."""
    prefix, image = Path(folder, name), random.standard_normal((1, 3, 224, 224), "float32")
    if not prefix.with_suffix(".json").exists():
        model = getattr(models, name)()
        model.eval()
        paddle.jit.save(model, str(prefix), [paddle.static.InputSpec([None, 3, 224, 224])])
    config = inference.Config(f"{prefix}.json", f"{prefix}.pdiparams")
    config.disable_glog_info()
    config.enable_mkldnn()
    config.set_cpu_math_library_num_threads(os.cpu_count())
    engine = inference.create_predictor(config)
    given = engine.get_input_handle(engine.get_input_names()[0])

    def run():
        given.copy_from_cpu(image)
        engine.run()
        return engine.get_output_handle(engine.get_output_names()[0]).copy_to_cpu()

    return run


def generation():
    """96 tokens after a prompt of 16, from a 4-layer Transformer with a growing KV cache."""
    embed, head = nn.Embedding(2000, 256), nn.Linear(256, 2000)
    body = nn.TransformerEncoder(nn.TransformerEncoderLayer(256, 4, 1024), 4)
    body.eval()
    prompt = random.integers(0, 2000, (1, 16))

    @paddle.no_grad()
    def run():
        ids = paddle.to_tensor(prompt)
        cache = body.gen_cache(embed(ids))
        for _ in range(96):
            hidden, cache = body(embed(ids), cache=cache)
            ids = head(hidden[:, -1:]).argmax(-1)
            ids.item()

    return run


if __name__ == "__main__":
    name, folder = sys.argv[1:3]
    if IS_REAL:
        paddle.base.core.set_num_threads(int(os.environ.get("OMP_NUM_THREADS", os.cpu_count())))
    report(generation() if name == "generation" else predictor(name, folder), SETTLE_SECONDS)
