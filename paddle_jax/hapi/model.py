"""`paddle.Model`: fit, evaluate and predict, each on a compiled step."""

from __future__ import annotations

import contextlib
import functools
import inspect
import itertools
import operator
import os
import re
from typing import Any

import numpy as np

from .. import _checkpoints as files
from .. import amp, jit, nn
from .._core.authoring.args import as_list, one_of, spread
from .._core.base.errors import require, unsupported
from .._core.base.namespace import export
from .._core.base.ranks import world_rank, world_size
from .._core.deferred.recorder import deferring
from .._core.engine.convert import as_tensor
from .._core.engine.state import in_dynamic_mode, tracking
from .._core.engine.tensor import Tensor
from ..io.dataloader.batch_sampler import DistributedBatchSampler
from ..io.dataloader.dataset import Dataset, IterableDataset
from ..io.reader import DataLoader
from ..jit.recording import flatten
from ..metric.metrics import Metric
from ..static.input import InputSpec
from .callbacks import CallbackList
from .model_summary import summary


def _length(loader: Any) -> int | None:
    return (
        None
        if isinstance(getattr(loader, "dataset", None), IterableDataset)
        or not hasattr(loader, "__len__")
        else len(loader)
    )


def _loader(
    data: Any, batch_size: int, num_workers: int, shuffle: bool = False, drop_last: bool = False
) -> Any:
    if isinstance(data, IterableDataset):
        return DataLoader(data, batch_size=batch_size, drop_last=drop_last, num_workers=num_workers)
    if not isinstance(data, Dataset):
        return data
    sampler = DistributedBatchSampler(data, batch_size, shuffle=shuffle, drop_last=drop_last)
    return DataLoader(data, batch_sampler=sampler, num_workers=num_workers)


_LOSSES = nn.MSELoss.__module__
"""The losses of this module all need a label."""


@export
class Model:
    """A network with its optimizer, loss and metrics. `inputs` and `labels` are InputSpecs."""

    def __init__(self, network: Any, inputs: Any = None, labels: Any = None) -> None:
        if not in_dynamic_mode():
            raise unsupported(
                "paddle.Model in static mode",
                "call paddle.disable_static(); its steps are compiled all the same",
            )
        self.network, self.mode, self.stop_training = network, "train", False
        self._inputs, self._labels = (
            list(inputs.values()) if isinstance(inputs, dict) else as_list(inputs),
            as_list(labels),
        )
        self._seen: list[InputSpec] = []
        """The inputs of the first batch."""
        self.prepare()

    def prepare(
        self, optimizer: Any = None, loss: Any = None, metrics: Any = None, amp_configs: Any = None
    ) -> None:
        """`amp_configs` is a level, or a dict of it and options of `auto_cast` and `GradScaler`."""
        require(loss is None or callable(loss), "loss must be a Layer or a function", TypeError)
        require(
            all(isinstance(each, Metric) for each in as_list(metrics)),
            "metrics must be Metrics",
            AssertionError,
        )
        self._optimizer, self._loss, self._metrics = optimizer, loss, as_list(metrics)
        configs = (
            {"level": amp_configs}
            if isinstance(amp_configs, str)
            else dict(amp_configs or {"level": "O0"})
        )
        level = one_of(configs.pop("level", "O1"), ("O0", "O1", "O2"), "the level of amp_configs")
        self._casting = {"level": level, "enable": level != "O0"} | {
            key: configs.pop(key)
            for key in ("custom_white_list", "custom_black_list", "dtype")
            if key in configs
        }
        unknown = configs.keys() - inspect.signature(amp.GradScaler).parameters.keys()
        require(level == "O0" or not unknown, f"amp_configs has unknown keys: {sorted(unknown)}")
        self._scaler = None if level == "O0" else amp.GradScaler(**configs)
        if level == "O2":
            amp.decorate(self.network, optimizer, level, self._casting.get("dtype", "float16"))
        self._trained = self.network
        if world_size() > 1:
            from .. import distributed  # Slow to load, and one process does without it.

            distributed.init_parallel_env()
            self._trained = distributed.DataParallel(self.network)

    def parameters(self, *args: Any, **kwargs: Any) -> Any:
        return self.network.parameters(*args, **kwargs)

    def _forward(self, mode: str, inputs: Any) -> list[Tensor]:
        self.mode, tensors = mode, list(map(as_tensor, as_list(inputs)))
        self._seen = self._seen or [
            InputSpec([None, *each.shape[1:]][: each.ndim], each.dtype) for each in tensors
        ]
        (self.network.train if mode == "train" else self.network.eval)()
        # Paddle casts only in training, but at O2 the parameters have 16 bits throughout.
        casts = self._scaler and (mode == "train" or self._casting["level"] == "O2")
        with amp.auto_cast(**self._casting) if casts else contextlib.nullcontext():  # type: ignore[arg-type]
            return as_list((self._trained if mode == "train" else self.network)(*tensors))

    def _step(self, mode: str, inputs: Any, labels: Any, update: bool) -> Any:
        with deferring(), tracking(mode == "train"):
            given = [*self._forward(mode, inputs), *map(as_tensor, as_list(labels))]
            losses = as_list(self._loss(*given)) if self._loss else []
            if mode == "train":
                self._descend(functools.reduce(operator.add, losses), update)
            computed = [as_list(each.compute(*given)) for each in self._metrics]
            del given
        results = [
            metric.update(*map(np.asarray, values))
            for metric, values in zip(self._metrics, computed, strict=True)
        ]
        numbers = [each.numpy() for each in losses]
        return (numbers, results) if numbers and results else numbers or results

    def _descend(self, loss: Tensor, update: bool) -> None:
        (self._scaler.scale(loss) if self._scaler else loss).backward()
        if update:
            self._scaler.minimize(self._optimizer, loss) if self._scaler else self._optimizer.step()
            self._optimizer.clear_grad()

    def train_batch(self, inputs: Any, labels: Any = None, update: bool = True) -> Any:
        """The losses; with metrics, also their results."""
        require(
            self._optimizer and self._loss,
            "model not ready: call model.prepare(optimizer, loss) first",
            AssertionError,
        )
        return self._step("train", inputs, labels, update)

    def eval_batch(self, inputs: Any, labels: Any = None) -> Any:
        return self._step("eval", inputs, labels, False)

    def predict_batch(self, inputs: Any) -> list[Any]:
        with deferring(), tracking(False):
            outputs = self._forward("test", inputs)
        return [each.numpy() for each in outputs]

    def _metric_names(self) -> list[str]:
        return ["loss"] * bool(self._loss) + [
            name for each in self._metrics for name in as_list(each.name())
        ]

    def _split(self, batch: Any, labels: int = 0) -> tuple[list[Any], list[Any]]:
        """The inputs and the labels, of which there should be at least `labels`."""
        fields = flatten(batch)[0]
        count = len(self._inputs) or self._input_count(len(self._seen) or len(fields) - labels)
        return fields[:count], fields[count:]

    def _input_count(self, fields: int) -> int:
        """Without specs, each positional parameter of `forward` takes a field, optional or not."""
        positional = [
            each
            for each in inspect.signature(self.network.forward).parameters.values()
            if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)
        ]
        if len(positional) > fields:  # Paddle fails on such a first batch.
            positional = [each for each in positional if each.default is each.empty]
        return max(len(positional), 1)

    def _epoch(
        self,
        mode: str,
        loader: Any,
        callbacks: CallbackList,
        limit: int | None,
        accumulate: int = 1,
    ) -> dict[str, Any]:
        logs: dict[str, Any] = {}
        for metric in self._metrics:
            metric.reset()
        for step, batch in enumerate(itertools.islice(loader, limit)):
            inputs, labels = self._split(batch, int(type(self._loss).__module__ == _LOSSES))
            callbacks.notify(f"{mode}_batch_begin", step, logs)
            update = (step + 1) % accumulate == 0 or step + 1 == _length(loader)
            result = (
                self.train_batch(inputs, labels, update)
                if mode == "train"
                else self.eval_batch(inputs, labels)
            )
            values = (
                [[each.item() for each in (result[0] if self._metrics else result)]]
                if self._loss
                else []
            )
            values += [value for each in self._metrics for value in as_list(each.accumulate())]
            logs |= dict(zip(self._metric_names(), values, strict=True)) | {
                "step": step,
                "batch_size": len(inputs[0]) * world_size(),
            }
            callbacks.notify(f"{mode}_batch_end", step, logs)
        return logs

    def _evaluate(self, loader: Any, callbacks: CallbackList, limit: int | None) -> dict[str, Any]:
        callbacks.notify(
            "eval_begin", {"steps": limit or _length(loader), "metrics": self._metric_names()}
        )
        logs = self._epoch("eval", loader, callbacks, limit)
        callbacks.notify("eval_end", logs)
        return {name: logs[name] for name in self._metric_names() if name in logs}

    def fit(
        self,
        train_data: Any = None,
        eval_data: Any = None,
        batch_size: Any = 1,
        epochs: int = 1,
        eval_freq: int = 1,
        log_freq: int = 10,
        save_dir: str | None = None,
        save_freq: int = 1,
        verbose: int = 2,
        drop_last: bool = False,
        shuffle: bool = True,
        num_workers: int = 0,
        callbacks: Any = None,
        accumulate_grad_batches: int = 1,
        num_iters: int | None = None,
    ) -> None:
        """Train on a Dataset or a DataLoader. `num_iters` takes the place of `epochs`."""
        require(train_data is not None, "train_data must be given", AssertionError)
        sizes = spread(batch_size, 2, "batch_size")
        loader, held_out = (
            _loader(train_data, sizes[0], num_workers, shuffle, drop_last),
            _loader(eval_data, sizes[1], num_workers),
        )
        steps = _length(loader)
        if num_iters is not None and steps:
            epochs = -(-num_iters // steps)
        listeners = CallbackList(
            callbacks,
            self,
            log_freq,
            save_freq,
            save_dir,
            batch_size=sizes[0],
            epochs=epochs,
            steps=steps,
            verbose=verbose,
            metrics=self._metric_names(),
        )
        self.stop_training, logs = False, {}  # type: ignore[var-annotated]
        listeners.notify("train_begin", logs)
        for epoch in range(epochs):
            listeners.notify("epoch_begin", epoch, {})
            logs = self._epoch("train", loader, listeners, num_iters, accumulate_grad_batches)
            listeners.notify("epoch_end", epoch, logs)
            if held_out is not None and epoch % eval_freq == 0:
                self._evaluate(held_out, listeners, None)
            num_iters = None if num_iters is None else num_iters - logs.get("step", 0) - 1
            if self.stop_training or num_iters == 0:
                break
        listeners.notify("train_end", logs)

    def evaluate(
        self,
        eval_data: Any,
        batch_size: int = 1,
        log_freq: int = 10,
        verbose: int = 2,
        num_workers: int = 0,
        callbacks: Any = None,
        num_iters: int | None = None,
    ) -> dict[str, Any]:
        """The metrics by name and, as in Paddle, the loss of the last batch."""
        listeners = CallbackList(
            callbacks, self, log_freq, verbose=verbose, metrics=self._metric_names()
        )
        return self._evaluate(_loader(eval_data, batch_size, num_workers), listeners, num_iters)

    def predict(
        self,
        test_data: Any,
        batch_size: int = 1,
        num_workers: int = 0,
        stack_outputs: bool = False,
        verbose: int = 1,
        callbacks: Any = None,
    ) -> list[Any]:
        """For each output of the network, its value on each batch."""
        loader, outputs = _loader(test_data, batch_size, num_workers), []
        listeners = CallbackList(callbacks, self, 2, verbose=verbose, metrics=[])
        listeners.notify("predict_begin", {"steps": _length(loader)})
        for step, batch in enumerate(loader):
            listeners.notify("predict_batch_begin", step, {})
            outputs.append(self.predict_batch(self._split(batch)[0]))
            listeners.notify("predict_batch_end", step, {"step": step})
        listeners.notify("predict_end", {})
        return [np.vstack(each) if stack_outputs else each for each in zip(*outputs, strict=True)]

    def save(self, path: str, training: bool = True) -> None:
        """Write PATH.pdparams and PATH.pdopt; with `training=False`, export as `jit.save` does."""
        if world_rank() != 0:
            return
        if not training:
            require(
                self._inputs or self._seen,
                "give Model its inputs, or run it once, before exporting it",
                RuntimeError,
            )
            jit.save(self.network, path, self._inputs or self._seen)
            return
        files.save(self.network.state_dict(), f"{path}.pdparams")
        for suffix, part in (("pdopt", self._optimizer), ("pdscaler", self._scaler)):
            if part is not None and (saved := part.state_dict()):
                files.save(saved, f"{path}.{suffix}")

    def load(self, path: str, skip_mismatch: bool = False, reset_optimizer: bool = False) -> None:
        """Read what `save` wrote."""
        prefix = re.sub(r"\.(pdparams|pdopt)$", "", os.fspath(path))
        saved, own = files.load(f"{prefix}.pdparams"), self.network.state_dict()
        unfit = [
            name
            for name, value in own.items()
            if name not in saved or list(saved[name].shape) != value.shape
        ]
        require(
            skip_mismatch or not unfit,
            f"{prefix}.pdparams lacks these, or has them in another shape: {', '.join(unfit)}",
        )
        self.network.set_state_dict({name: saved[name] for name in own if name not in unfit})
        if self._optimizer and not reset_optimizer and os.path.exists(f"{prefix}.pdopt"):
            self._optimizer.set_state_dict(files.load(f"{prefix}.pdopt"))
        if self._scaler and os.path.exists(f"{prefix}.pdscaler"):
            self._scaler.load_state_dict(files.load(f"{prefix}.pdscaler"))

    def summary(self, input_size: Any = None, dtype: Any = None) -> dict[str, int]:
        return summary(self.network, input_size or self._inputs or self._seen or None, dtype)
