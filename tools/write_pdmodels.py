"""Write tests/exchange/pdmodels.zip: small models of many families, as Paddle 2 exports them.

Run it with paddlepaddle==2.6.2. Each folder has a model with open sizes, and in cases.npz the
inputs and Paddle's outputs at two sizes.
"""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import paddle
from paddle import nn
from paddle.base.proto import framework_pb2
from paddle.nn import functional as F
from paddle.static import InputSpec
from paddle.vision import ops

ARCHIVE = Path(__file__).parent.parent / "tests" / "exchange" / "pdmodels"


def block(inputs, outputs, size=3, stride=1, groups=1, activation=nn.ReLU):
    norm = nn.BatchNorm2D(outputs)
    norm._mean.set_value(paddle.randn([outputs]) / 4)
    norm._variance.set_value(paddle.rand([outputs]) + 0.5)
    convolution = nn.Conv2D(inputs, outputs, size, stride, size // 2, groups=groups)
    return nn.Sequential(convolution, norm, activation())


class Model(nn.Layer):
    def __init__(self, **parts):
        super().__init__()
        for name, part in parts.items():
            setattr(self, name, part)


class Residual(Model):
    def forward(self, x):
        y = F.max_pool2d(self.stem(x), 3, 2, 1)
        y = F.adaptive_avg_pool2d(F.relu(y + self.body(y)), 1).flatten(1)
        return F.softmax(self.head(F.dropout(y, training=self.training)))


class Mobile(Model):
    def forward(self, x):
        y = self.depthwise(self.stem(x))
        y = y * F.hardsigmoid(self.gate(y.mean([2, 3], keepdim=True)))
        first, second = y.chunk(2, 1)
        return F.channel_shuffle(paddle.concat([F.relu6(first), F.swish(second)], 1), 2).max([2, 3])


class Patches(Model):
    def forward(self, x):
        y = self.stem(x).flatten(2).transpose([0, 2, 1])
        token = paddle.ones([1, 1, 8]).expand([paddle.shape(x)[0], -1, -1])
        return self.encoder(paddle.concat([token, y.roll(1, 1)], 1))[:, 0]


class UNet(Model):
    def forward(self, x):
        skip = self.stem(x)
        y = self.up(self.body(F.avg_pool2d(skip, 2)))
        return self.head(paddle.concat([F.pad(y[:, :, 1:], [0, 0, 1, 0], "reflect"), skip], 1))


class Pyramid(Model):
    def forward(self, x):
        y, size = self.stem(x), paddle.shape(x)[2:]
        levels = [F.adaptive_avg_pool2d(y, 2), self.body(y)]
        merged = sum(F.interpolate(each, size, mode="bilinear") for each in levels)
        return merged, merged.argmax(1, dtype="int32")


class TextFinder(Model):
    def forward(self, x):
        fine = self.stem(x)
        coarse = F.interpolate(self.body(fine), scale_factor=2)
        return F.sigmoid(self.up(fine + coarse))


class TextReader(Model):
    def forward(self, x):
        columns = self.stem(x).mean(2).transpose([0, 2, 1])
        return F.softmax(self.head(self.recurrent(columns)[0]), 2)


class Yolo(Model):
    def forward(self, x):
        sizes = paddle.shape(x)[2:].tile([paddle.shape(x)[0], 1])
        boxes, scores = ops.yolo_box(self.stem(x), sizes, [4, 6, 8, 5], 2, 0.1, 4)
        return ops.matrix_nms(boxes, scores.transpose([0, 2, 1]), 0.1, 0.1, 9, 5, normalized=False)


class TwoStage(Model):
    def forward(self, x):
        y = self.stem(x)
        anchors = ops.prior_box(y, x, [6.0])[0].reshape([-1, 4]) * 16
        found = []
        for at in range(paddle.shape(x)[0]):
            scores = y[at, 0].flatten()
            chosen = paddle.gather(anchors, paddle.nonzero(scores > scores.mean())[:, 0])
            chosen = paddle.gather(chosen, ops.nms(chosen, 0.3))
            count = paddle.shape(chosen)[:1]
            found.append(ops.roi_align(y[at].unsqueeze(0), chosen, count, 2, 0.25))
        masks = paddle.concat(found)
        masks[:, 0] = -1.0
        return masks


class RecurrentTagger(Model):
    def forward(self, ids):
        lengths = (ids > 0).astype("int64").sum(1)
        scores = self.head(self.recurrent(self.embedding(ids), sequence_length=lengths)[0])
        return paddle.text.viterbi_decode(scores, self.transitions.weight, lengths)


class TransformerTagger(Model):
    def forward(self, ids):
        positions = paddle.arange(paddle.shape(ids)[1])
        mask = (ids == 0).astype("float32")[:, None, None, :] * -1e4
        return F.log_softmax(self.encoder(self.embedding(ids) + self.embedding(positions), mask))


class CellLoop(Model):
    def forward(self, ids):
        return self.recurrent(self.embedding(ids))


class Branching(Model):
    def forward(self, ids):
        y = self.embedding(ids).sum(1)
        while y.abs().sum() < 20:
            y = y * 2
        if paddle.shape(ids)[1] > 5:  # noqa: SIM108
            y = self.head(y)
        else:
            y = y.tanh()
        return y


def encoder():
    return nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, 8, activation="gelu"), 1)


def image_models():
    return [
        Residual(stem=block(3, 4), body=block(4, 4), head=nn.Linear(4, 3)),
        Mobile(
            stem=block(3, 4, 1, activation=nn.Hardswish),
            depthwise=block(4, 4, 5, 2, 4, nn.PReLU),
            gate=nn.Conv2D(4, 4, 1),
        ),
        Patches(stem=nn.Conv2D(3, 8, 4, 4), encoder=encoder()),
        UNet(
            stem=block(3, 4), body=block(4, 4), up=nn.Conv2DTranspose(4, 2, 2, 2), head=block(6, 2)
        ),
        Pyramid(stem=block(3, 4, 3, 2), body=nn.Conv2D(4, 4, 3, padding="SAME", dilation=1)),
        TextFinder(
            stem=block(3, 4, 3, 2), body=block(4, 4, 3, 2), up=nn.Conv2DTranspose(4, 1, 2, 2)
        ),
        TextReader(stem=block(3, 4), recurrent=nn.GRU(4, 4, 2), head=nn.Linear(4, 5)),
        Yolo(stem=nn.Conv2D(3, 14, 4, 4)),
        TwoStage(stem=nn.Conv2D(3, 2, 4, 4)),
    ]


def text_models():
    return [
        RecurrentTagger(
            embedding=nn.Embedding(12, 4, 0),
            recurrent=nn.LSTM(4, 3, direction="bidirect"),
            head=nn.Linear(6, 5),
            transitions=nn.Linear(5, 5),
        ),
        TransformerTagger(embedding=nn.Embedding(12, 8), encoder=encoder()),
        CellLoop(embedding=nn.Embedding(12, 4), recurrent=nn.RNN(nn.GRUCell(4, 4))),
        Branching(embedding=nn.Embedding(12, 4), head=nn.Linear(4, 4)),
    ]


def without_call_stacks(file):
    """They name the folders of the machine that wrote them."""
    program = framework_pb2.ProgramDesc.FromString(file.read_bytes())
    for op in (op for each in program.blocks for op in each.ops):
        for attribute in [each for each in op.attrs if each.name == "op_callstack"]:
            op.attrs.remove(attribute)
    file.write_bytes(program.SerializeToString())


def write(model, spec, inputs, folder):
    prefix = str(folder / "inference")
    paddle.jit.save(model, prefix, [spec])
    without_call_stacks(folder / "inference.pdmodel")
    config = paddle.inference.Config(f"{prefix}.pdmodel", f"{prefix}.pdiparams")
    config.switch_ir_optim(False)
    predictor, cases = paddle.inference.create_predictor(config), {}
    for at, array in enumerate(inputs):
        cases[f"input_{at}"] = array
        predictor.get_input_handle("x").copy_from_cpu(array)
        predictor.run()
        for column, name in enumerate(predictor.get_output_names()):
            cases[f"output_{at}_{column}"] = predictor.get_output_handle(name).copy_to_cpu()
    np.savez(folder / "cases.npz", **cases)


def main():
    paddle.seed(0)
    random = np.random.default_rng(0)
    images = [random.integers(-8, 9, each) / 4 for each in ((1, 3, 8, 12), (2, 3, 16, 8))]
    texts = [np.int64([[3, 7, 1, 9]]), np.int64([[5, 2, 8, 4, 11, 6], [9, 9, 1, 0, 0, 0]])]
    groups = [
        (image_models(), InputSpec([None, 3, None, None], name="x"), list(map(np.float32, images))),
        (text_models(), InputSpec([None, None], "int64", "x"), texts),
    ]
    with tempfile.TemporaryDirectory() as root:
        for models, spec, inputs in groups:
            for model in models:
                write(model.eval() or model, spec, inputs, Path(root, type(model).__name__))
        shutil.make_archive(ARCHIVE, "zip", root)


if __name__ == "__main__":
    main()
