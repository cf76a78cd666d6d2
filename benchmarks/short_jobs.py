"""Work that is over before compiling could pay, in whichever `paddle` is importable.

short_jobs.py NAME prints one line of JSON. The job `whole` is timed from outside.
"""

import json
import sys
import tempfile
import time

import numpy as np
import paddle
from paddle import nn
from paddle.vision import models

random = np.random.default_rng(0)


def trainer(model):
    optimizer = paddle.optimizer.Momentum(1e-3, parameters=model.parameters())

    def step(images, labels):
        loss = nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        return loss.item(), model.parameters()[-2].numpy()

    return step


class Noise(paddle.io.Dataset):
    def __len__(self):
        return 60  # Each epoch ends with a smaller batch.

    def __getitem__(self, index):
        return np.random.default_rng(index).standard_normal((3, 160, 160), "float32"), index % 10


def whole():
    """Two epochs at changing image sizes, each followed by an evaluation and a checkpoint."""
    model = models.mobilenet_v3_small(num_classes=10)
    step, loader = trainer(model), paddle.io.DataLoader(Noise(), batch_size=8, num_workers=1)
    for _ in range(2):
        model.train()
        for images, labels in loader:
            size = int(random.choice([96, 128, 160]))
            step(nn.functional.interpolate(images, [size, size], mode="bilinear"), labels)
        model.eval()
        with paddle.no_grad():
            hits = sum(
                (model(images).argmax(1) == labels).sum().item() for images, labels in loader
            )
        with tempfile.TemporaryDirectory() as folder:
            paddle.save(model.state_dict(), f"{folder}/model.pdparams")
    return {"hits": hits}


def first_steps(model):
    step, seconds = trainer(model), {}
    for label, size in ("first step", 96), ("first step at a new size", 128):
        batch = random.standard_normal((8, 3, size, size), "float32"), random.integers(0, 10, 8)
        start = time.perf_counter()
        step(*map(paddle.to_tensor, batch))
        seconds[label] = time.perf_counter() - start
    return seconds


def generation():
    embed, head = nn.Embedding(1000, 128), nn.Linear(128, 1000)
    body = nn.TransformerEncoder(nn.TransformerEncoderLayer(128, 4, 512), 2)
    body.eval()
    seconds = {}
    for label, length in ("first prompt", 12), ("second prompt", 19):
        start, ids = time.perf_counter(), paddle.to_tensor(random.integers(0, 1000, (1, length)))
        with paddle.no_grad():
            cache = body.gen_cache(embed(ids))
            for _ in range(128):
                hidden, cache = body(embed(ids), cache=cache)
                ids = head(hidden[:, -1:]).argmax(-1)
                ids.item()
        seconds[label] = time.perf_counter() - start
    return seconds


JOBS = {
    "whole": whole,
    "mobilenet_v3_small": lambda: first_steps(models.mobilenet_v3_small(num_classes=10)),
    "resnet18": lambda: first_steps(models.resnet18(num_classes=10)),
    "generation": generation,
}

if __name__ == "__main__":
    print(json.dumps(JOBS[sys.argv[1]]()))
