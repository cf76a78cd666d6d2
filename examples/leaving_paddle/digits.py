"""A Paddle model to port: paddle-jax port digits:make --out digits_flax"""

import paddle
from paddle import nn
from paddle.nn import functional as F


class Block(nn.Layer):
    def __init__(self, width):
        super().__init__()
        self.conv = nn.Conv2D(width, width, 3, padding=1)
        self.norm = nn.BatchNorm2D(width)

    def forward(self, x):
        return x + F.relu(self.norm(self.conv(x)))


class Net(nn.Layer):
    def __init__(self, width, depth):
        super().__init__()
        self.stem = nn.Conv2D(1, width, 3)
        self.blocks = nn.LayerList([Block(width) for _ in range(depth)])
        self.drop = nn.Dropout(0.1)
        self.head = nn.Linear(9 * width, 10)

    def forward(self, x):
        x = self.stem(x)
        for block in self.blocks:
            x = block(x)
        # 6 by 6 pixels become 3 by 3.
        x = F.max_pool2d(x, 2).flatten(1)
        return self.head(self.drop(x))


def make():
    return Net(16, 2), [paddle.rand([4, 1, 8, 8])]
