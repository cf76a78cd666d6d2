"""Non-maximum suppression of more boxes than it compares in one step."""

import numpy as np
from harness import case, floats, table

CORNERS = floats(100, 2, low=0, high=20, dtype="float32")
CROWD = np.hstack([CORNERS, CORNERS + floats(100, 2, low=3, high=9, dtype="float32", seed=1)])
ROW = np.arange(99, dtype="float32")[:, None] * [1, 0, 1, 0] + [0, 0, 4, 1]

test_nms = table(
    case("paddle.vision.ops.nms(boxes, 0.3)", boxes=CROWD),
    case("paddle.vision.ops.nms(boxes, 0.3)", boxes=ROW, expect=np.arange(0, 99, 3)),
)
