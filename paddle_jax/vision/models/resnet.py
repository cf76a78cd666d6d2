"""ResNet, ResNeXt and Wide ResNet."""

from __future__ import annotations

from typing import Any

from ... import nn
from ..._core.authoring.args import one_of
from ..._core.base.errors import unsupported
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from .parts import variant

_BLOCKS = {
    18: (2, 2, 2, 2),
    34: (3, 4, 6, 3),
    50: (3, 4, 6, 3),
    101: (3, 4, 23, 3),
    152: (3, 8, 36, 3),
}


def _conv(
    inputs: int, outputs: int, size: int, stride: int = 1, groups: int = 1, dilation: int = 1
) -> nn.Layer:
    return nn.Conv2D(
        inputs, outputs, size, stride, size // 2 * dilation, dilation, groups, bias_attr=False
    )


class BasicBlock(nn.Layer):
    expansion = 1

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: Any = None,
        groups: Hint[int] = 1,
        base_width: Hint[int] = 64,
        dilation: int = 1,
        norm_layer: Any = None,
    ) -> None:
        super().__init__()
        if dilation > 1:
            raise unsupported("dilation in a BasicBlock", "use BottleneckBlock")
        norm = norm_layer or nn.BatchNorm2D
        self.conv1, self.bn1, self.relu = (
            _conv(inplanes, planes, 3, stride),
            norm(planes),
            nn.ReLU(),
        )
        self.conv2, self.bn2 = _conv(planes, planes, 3), norm(planes)
        self.downsample, self.stride = downsample, stride

    def forward(self, x: Tensor) -> Any:
        y = self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))
        return self.relu(y + (x if self.downsample is None else self.downsample(x)))


class BottleneckBlock(nn.Layer):
    expansion = 4

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: Any = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: Any = None,
    ) -> None:
        super().__init__()
        norm, width = norm_layer or nn.BatchNorm2D, planes * base_width // 64 * groups
        self.conv1, self.bn1 = _conv(inplanes, width, 1), norm(width)
        self.conv2, self.bn2 = _conv(width, width, 3, stride, groups, dilation), norm(width)
        self.conv3, self.bn3 = (
            _conv(width, planes * self.expansion, 1),
            norm(planes * self.expansion),
        )
        self.relu, self.downsample, self.stride = nn.ReLU(), downsample, stride

    def forward(self, x: Tensor) -> Any:
        y = self.relu(self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x))))))
        return self.relu(
            self.bn3(self.conv3(y)) + (x if self.downsample is None else self.downsample(x))
        )


@export
class ResNet(nn.Layer):
    def __init__(
        self,
        block: Any,
        depth: int = 50,
        width: int = 64,
        num_classes: int = 1000,
        with_pool: bool = True,
        groups: int = 1,
    ) -> None:
        super().__init__()
        self.groups, self.base_width, self.num_classes, self.with_pool, self.inplanes = (
            groups,
            width,
            num_classes,
            with_pool,
            64,
        )
        self.conv1, self.bn1, self.relu, self.maxpool = (
            _conv(3, 64, 7, 2),
            nn.BatchNorm2D(64),
            nn.ReLU(),
            nn.MaxPool2D(3, 2, 1),
        )
        self.layer1, self.layer2, self.layer3, self.layer4 = (
            self._make_layer(block, 64 << stage, count, 2 if stage else 1)
            for stage, count in enumerate(_BLOCKS[one_of(depth, _BLOCKS, "depth")])
        )
        if with_pool:
            self.avgpool = nn.AdaptiveAvgPool2D((1, 1))
        if num_classes > 0:
            self.fc = nn.Linear(self.inplanes, num_classes)

    def _make_layer(self, block: Any, planes: int, blocks: int, stride: int = 1) -> nn.Layer:
        inputs, self.inplanes = self.inplanes, planes * block.expansion
        shortcut = (
            None
            if stride == 1 and inputs == self.inplanes
            else nn.Sequential(
                _conv(inputs, self.inplanes, 1, stride), nn.BatchNorm2D(self.inplanes)
            )
        )
        first = block(inputs, planes, stride, shortcut, self.groups, self.base_width)
        return nn.Sequential(
            first,
            *(
                block(self.inplanes, planes, groups=self.groups, base_width=self.base_width)
                for _ in range(blocks - 1)
            ),
        )

    def forward(self, x: Tensor) -> Any:
        for layer in (
            self.conv1,
            self.bn1,
            self.relu,
            self.maxpool,
            self.layer1,
            self.layer2,
            self.layer3,
            self.layer4,
        ):
            x = layer(x)
        x = self.avgpool(x) if self.with_pool else x
        return self.fc(x.flatten(1)) if self.num_classes > 0 else x


resnet18, resnet34, resnet50, resnet101, resnet152 = (
    variant(
        __name__, f"resnet{depth}", ResNet, BasicBlock if depth < 50 else BottleneckBlock, depth
    )
    for depth in _BLOCKS
)
(
    resnext50_32x4d,
    resnext50_64x4d,
    resnext101_32x4d,
    resnext101_64x4d,
    resnext152_32x4d,
    resnext152_64x4d,
) = (
    variant(
        __name__,
        f"resnext{depth}_{groups}x4d",
        ResNet,
        BottleneckBlock,
        depth,
        width=4,
        groups=groups,
    )
    for depth in (50, 101, 152)
    for groups in (32, 64)
)
wide_resnet50_2, wide_resnet101_2 = (
    variant(__name__, f"wide_resnet{depth}_2", ResNet, BottleneckBlock, depth, width=128)
    for depth in (50, 101)
)
