"""Datasets of labelled sounds."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from paddle_jax._core.base.errors import require
from paddle_jax._core.base.namespace import export
from paddle_jax._core.engine.tensor import Tensor
from paddle_jax.io.dataloader.dataset import Dataset

from ..utils import download
from . import backends, features

_FEATURES = {
    "raw": None,
    "melspectrogram": features.MelSpectrogram,
    "mfcc": features.MFCC,
    "logmelspectrogram": features.LogMelSpectrogram,
    "spectrogram": features.Spectrogram,
}


class AudioClassificationDataset(Dataset):
    archive: dict[str, str]

    def __init__(
        self,
        files: Sequence[str],
        labels: Sequence[int],
        feat_type: str = "raw",
        sample_rate: int | None = None,
        **kwargs: Any,
    ) -> None:
        require(
            feat_type in _FEATURES,
            f"feat_type is one of {list(_FEATURES)}, not {feat_type}",
            RuntimeError,
        )
        self.files, self.labels, self.feat_type, self.sample_rate, self.feat_config = (
            files,
            labels,
            feat_type,
            sample_rate,
            kwargs,
        )

    def _folder(self, name: str, archive: dict[str, str] | None) -> Path:
        folder, source = Path(download.DATA_HOME, name), archive or self.archive
        if not folder.is_dir():
            download.get_path_from_url(source["url"], download.DATA_HOME, source["md5"])
        return folder

    def __getitem__(self, idx: int) -> tuple[Tensor, int]:
        waveform, self.sample_rate = backends.load(self.files[idx])
        waveform, kind = waveform.squeeze(0), _FEATURES[self.feat_type]
        if kind is not None:
            rate = {} if kind is features.Spectrogram else {"sr": self.sample_rate}
            waveform = kind(**rate, **self.feat_config)(waveform.unsqueeze(0)).squeeze(0)  # type: ignore[arg-type]
        return waveform, self.labels[idx]

    def __len__(self) -> int:
        return len(self.files)


@export
class ESC50(AudioClassificationDataset):
    """Environmental sounds (Piczak, 2015). Fold `split` is held out of "train"."""

    archive = {
        "url": "https://paddleaudio.bj.bcebos.com/datasets/ESC-50-master.zip",
        "md5": "7771e4b9d86d0945acce719c7a59305a",
    }

    def __init__(
        self,
        mode: str = "train",
        split: int = 1,
        feat_type: str = "raw",
        archive: dict[str, str] | None = None,
        **kwargs: Any,
    ) -> None:
        require(1 <= split <= 5, f"split is between 1 and 5, got {split}", AssertionError)
        folder = self._folder("ESC-50-master", archive)
        with open(folder / "meta" / "esc50.csv", newline="", encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        self.label_list = [
            name for _, name in sorted({(int(row["target"]), row["category"]) for row in rows})
        ]
        rows = [row for row in rows if (int(row["fold"]) != split) == (mode == "train")]
        super().__init__(
            [str(folder / "audio" / row["filename"]) for row in rows],
            [int(row["target"]) for row in rows],
            feat_type,
            **kwargs,
        )


@export
class TESS(AudioClassificationDataset):
    """The Toronto emotional speech set (Pichora-Fuller and Dupuis, 2020)."""

    archive = {
        "url": "https://bj.bcebos.com/paddleaudio/datasets/TESS_Toronto_emotional_speech_set.zip",
        "md5": "1465311b24d1de704c4c63e4ccc470c7",
    }
    label_list = ["angry", "disgust", "fear", "happy", "neutral", "ps", "sad"]

    def __init__(
        self,
        mode: str = "train",
        n_folds: int = 5,
        split: int = 1,
        feat_type: str = "raw",
        archive: dict[str, str] | None = None,
        **kwargs: Any,
    ) -> None:
        require(
            1 <= split <= n_folds, f"split is between 1 and {n_folds}, got {split}", AssertionError
        )
        paths = sorted(self._folder("TESS_Toronto_emotional_speech_set", archive).rglob("*.wav"))
        paths = [
            path
            for at, path in enumerate(paths)
            if (at % n_folds + 1 != split) == (mode == "train")
        ]
        super().__init__(
            [str(path) for path in paths],
            [self.label_list.index(path.stem.split("_")[2]) for path in paths],
            feat_type,
            **kwargs,
        )
