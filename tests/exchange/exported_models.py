"""Models for the tests of exports. Each maker takes `paddle`, ours or the real one."""


def vision(name):
    return lambda paddle: (
        getattr(paddle.vision.models, name)(num_classes=5),
        [3, 32, 32],
        "float32",
    )


def encoder(paddle):
    return (
        paddle.nn.TransformerEncoder(
            paddle.nn.TransformerEncoderLayer(8, 2, 16, activation="gelu"), 2
        ),
        [5, 8],
        "float32",
    )


def _layer(paddle, forward, **members):
    layer = type("Net", (paddle.nn.Layer,), {"forward": forward})()
    for name, member in members.items():
        setattr(layer, name, member)
    return layer


def recurrent(kind):
    def make(paddle):
        def forward(self, ids):
            outputs, _ = self.rnn(self.embedding(ids))
            return self.head(outputs[:, -1])

        layers = paddle.nn
        return (
            _layer(
                paddle,
                forward,
                embedding=layers.Embedding(5, 4),
                rnn=getattr(layers, kind)(4, 6, 2, "bidirect"),
                head=layers.Linear(12, 3),
            ),
            [7],
            "int64",
        )

    return make


def branch(paddle):
    def forward(self, x):
        y = self.linear(x)
        if y.shape[1] * x.sum() > 0:  # noqa: SIM108
            y = y * 2 + self.linear.bias
        else:
            y = y.tanh()
        return y.reshape([x.shape[0], 2, 2])

    return _layer(paddle, forward, linear=paddle.nn.Linear(4, 4)), [4], "float32"


def loop(paddle):
    def forward(self, x):
        count = paddle.zeros([], "int64")
        while count < paddle.shape(x)[0]:
            x = self.linear(x).tanh()
            count = count + 1
        return x

    return _layer(paddle, forward, linear=paddle.nn.Linear(4, 4)), [4], "float32"


def assorted(paddle):
    functional = paddle.nn.functional

    def forward(self, x):
        y = self.norm(self.up(self.prelu(x)))
        y = functional.interpolate(
            functional.pad(y, [1, 1, 2, 0], "reflect"), size=[6, 6], mode="bilinear"
        )
        y = (
            functional.avg_pool2d(functional.pixel_shuffle(y, 2), 2)
            + functional.interpolate(x, scale_factor=2.0)[:, :1, 1:7, :6]
        )
        z = self.line(y.flatten(1, 2))[..., ::-2]
        z = paddle.where(z > 0, z.clip(max=0.5), functional.leaky_relu(z) ** 2)
        z = functional.normalize(paddle.concat([z, z.roll(1, 2).cumsum(1)], 1)) + paddle.arange(
            2, dtype="float32"
        )
        return (
            functional.softmax(z.max(1)),
            z.topk(2, 1)[0],
            z.sum(1).argmax(-1),
            paddle.ones_like(z).tril()[:, None],
        )

    layers = paddle.nn
    return (
        _layer(
            paddle,
            forward,
            prelu=layers.PReLU(3),
            up=layers.Conv2DTranspose(3, 4, 3, 2),
            norm=layers.GroupNorm(2, 4),
            line=layers.Conv1D(6, 3, 3),
        ),
        [3, 4, 4],
        "float32",
    )


MODELS = {
    "resnet18": vision("resnet18"),
    "mobilenet_v3_small": vision("mobilenet_v3_small"),
    "shufflenet_v2": vision("shufflenet_v2_x0_25"),
    "encoder": encoder,
    "LSTM": recurrent("LSTM"),
    "GRU": recurrent("GRU"),
    "branch": branch,
    "loop": loop,
    "assorted": assorted,
}
