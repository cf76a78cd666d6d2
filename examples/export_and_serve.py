"""Export a model, then serve it: paddle-jax examples/export_and_serve.py"""

import os
import tempfile

import numpy as np
import paddle
from paddle import inference

model = paddle.vision.models.LeNet()
model.eval()
with tempfile.TemporaryDirectory() as folder:
    paddle.jit.save(
        model, f"{folder}/lenet", [paddle.static.InputSpec([None, 1, 28, 28], name="image")]
    )
    print("wrote", *sorted(os.listdir(folder)))
    predictor = inference.create_predictor(
        inference.Config(f"{folder}/lenet.json", f"{folder}/lenet.pdiparams")
    )

largest = 0.0
for size in (1, 5):
    images = np.random.default_rng(size).random((size, 1, 28, 28), "float32")
    predictor.get_input_handle("image").copy_from_cpu(images)
    predictor.run()
    served = predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()
    largest = max(largest, np.abs(served - model(paddle.to_tensor(images)).numpy()).max())
print(f"largest difference: {largest:.6f}")
