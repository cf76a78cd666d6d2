"""Read the text in an image with PP-OCR's published detector and recogniser.

    paddle-jax examples/read_text.py page.png ch_PP-OCRv4_det_infer ch_PP-OCRv4_rec_infer \
        ppocr_keys_v1.txt

The two folders and the list of characters come from the model list of PaddleOCR.
"""

import argparse
import itertools
from pathlib import Path

import numpy as np
import paddle
from PIL import Image, ImageOps
from scipy import ndimage

LONGEST_SIDE, LINE_HEIGHT = 960, 48


def predict(model, image):
    """The models take BGR, from -1 to 1."""
    pixels = np.asarray(image, "float32")[..., ::-1].transpose(2, 0, 1) / 127.5 - 1
    with paddle.no_grad():
        return model(paddle.to_tensor(pixels[None])).numpy()[0]


def lines_in(page, detector):
    """The boxes of the lines, from the top. The detector marks only the core of each."""
    size = np.array(page.size) * min(1, LONGEST_SIDE / max(page.size))
    size = np.maximum(np.round(size / 32), 1).astype(int) * 32
    [chances] = predict(detector, page.resize(tuple(size)))
    for rows, columns in ndimage.find_objects(ndimage.label(chances > 0.3)[0]):
        height, width = chances[rows, columns].shape
        if min(height, width) >= 3:
            margin = 0.8 * height * width / (height + width)
            box = np.array([columns.start, rows.start, columns.stop, rows.stop])
            box = (box + margin * np.array([-1, -1, 1, 1])).clip(0, np.tile(size, 2))
            yield tuple(box * np.tile(page.size / size, 2))


def text_of(line, recogniser, characters):
    width = max(round(line.width * LINE_HEIGHT / line.height), LINE_HEIGHT)
    best = predict(recogniser, line.resize((width, LINE_HEIGHT))).argmax(-1)
    return "".join(characters[each] for each, _ in itertools.groupby(best))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("image", "detector", "recogniser", "characters"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    detector, recogniser = paddle.jit.load(given.detector), paddle.jit.load(given.recogniser)
    # Class 0 is the blank between characters, and the last is a space.
    characters = ["", *given.characters.read_text("utf-8-sig").splitlines(), " "]
    page = ImageOps.exif_transpose(Image.open(given.image)).convert("RGBA")
    page = Image.alpha_composite(Image.new("RGBA", page.size, "white"), page).convert("RGB")
    for box in lines_in(page, detector):
        print(text_of(page.crop(box), recogniser, characters))


if __name__ == "__main__":
    main()
