"""A user's script, which mypy checks through the stubs. It is not run.

Each `type: ignore` marks a mistake that mypy must find: an ignore that is not needed is an error.
"""

from typing import assert_type

import paddle_jax as paddle
import paddle_jax.nn.functional as F
from paddle_jax import Tensor, nn


class Net(nn.Layer):
    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(nn.Conv2D(1, 4, 3, padding=1), nn.ReLU(), nn.MaxPool2D(2))
        self.head = paddle.nn.Linear(64, 10)

    def forward(self, x: Tensor) -> Tensor:
        hidden: Tensor = self.features(x)
        return self.head(F.dropout(F.relu(hidden.flatten(1)), 0.1))


def train(images: Tensor, labels: Tensor) -> float:
    paddle.seed(0)
    net = Net()
    optimizer = paddle.optimizer.Adam(1e-3, parameters=net.parameters())
    for _ in range(3):
        loss = F.cross_entropy(net(images.astype("float32") / 255), labels)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
    paddle.save(net.state_dict(), "net.pdparams")
    return float(loss)


def spellings(x: Tensor) -> None:
    assert_type(x.exp().sum(dim=0, keepdim=True), Tensor)
    assert_type(x.add_(1).reshape(2, 3).unsqueeze(dim=0).float(), Tensor)
    assert_type((1 - x) @ x.mT > 0, Tensor)
    assert_type(paddle.add(x, x, out=x), Tensor)
    assert_type(paddle.cat([paddle.exp(x), paddle.add_(x, 1)], dim=0), Tensor)
    assert_type(paddle.einsum("ij->ji", x), Tensor)
    assert_type(paddle.linalg.inv(x), Tensor)
    assert_type(x.to_sparse_coo(2).nnz(), int)
    assert_type(x.grad, Tensor | None)
    assert_type(nn.ReLU().forward(x), Tensor)
    x.requires_grad = True


def mistakes(x: Tensor) -> None:
    x.resahpe([2, 3])  # type: ignore[attr-defined]
    x.sum(keepdim="yes")  # type: ignore[arg-type]
    x.is_cuda = True  # type: ignore[misc]
    paddle.to_tenosr([1])  # type: ignore[attr-defined]
    paddle.exp([1.0])  # type: ignore[arg-type]
    paddle.nn.Relu()  # type: ignore[attr-defined]
    nn.Dropout(probability=0.5)  # type: ignore[call-arg]
