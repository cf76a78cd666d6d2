"""An image classifier with the high-level API: paddle-jax examples/classify_with_model.py"""

import paddle
from paddle import nn
from paddle.vision import transforms
from sklearn.datasets import load_digits


class Digits(paddle.io.Dataset):
    def __init__(self, part):
        digits = load_digits()
        self.images, self.labels = (digits.images[part] * 15).astype("uint8"), digits.target[part]
        self.transform = transforms.Compose(
            [transforms.Transpose(), transforms.Normalize([64], [96])]
        )

    def __getitem__(self, index):
        return self.transform(self.images[index]), self.labels[index : index + 1].astype("int64")

    def __len__(self):
        return len(self.labels)


paddle.seed(0)
model = paddle.Model(
    nn.Sequential(nn.Conv2D(1, 16, 3), nn.ReLU(), nn.Flatten(), nn.Linear(16 * 6 * 6, 10))
)
model.prepare(
    paddle.optimizer.Adam(3e-3, parameters=model.parameters()),
    nn.CrossEntropyLoss(),
    paddle.metric.Accuracy(),
)
model.fit(Digits(slice(0, 1500)), batch_size=50, epochs=5, verbose=1)
print(f"test accuracy: {model.evaluate(Digits(slice(1500, None)), 99, verbose=0)['acc']:.4f}")
