"""What `Model.fit`, `evaluate` and `predict` call as they go."""

from __future__ import annotations

import functools
import math
import os
import sys
import time
import warnings
from typing import Any

import numpy as np
from tqdm import tqdm

from .._core.authoring.args import one_of
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.base.ranks import world_rank
from ..optimizer import lr
from ..utils.environment import try_import

Logs = dict[str, Any] | None


@export
class Callback:
    """Override any of the `on_*` methods."""

    def __init__(self) -> None:
        self.model: Any = None
        self.params: dict[str, Any] = {}

    def set_params(self, params: dict[str, Any]) -> None:
        self.params = params

    def set_model(self, model: Any) -> None:
        self.model = model

    def on_train_begin(self, logs: Hint[Logs] = None) -> None:
        """Called at an event that has no number."""

    def on_epoch_begin(self, epoch: int, logs: Hint[Logs] = None) -> None:
        """Called with the number of the epoch."""

    def on_train_batch_begin(self, step: Hint[int], logs: Hint[Logs] = None) -> None:
        """Called with the number of the batch."""

    on_train_end = on_eval_begin = on_eval_end = on_predict_begin = on_predict_end = on_train_begin
    on_epoch_end = on_epoch_begin
    on_train_batch_end = on_eval_batch_begin = on_eval_batch_end = on_predict_batch_begin = (
        on_predict_batch_end
    ) = on_train_batch_begin


def _scalar(value: Any) -> Any:
    return np.ravel(value)[0].item()


def _metrics(callback: Callback, logs: Logs) -> dict[str, float]:
    return {
        name: _scalar(logs[name]) for name in callback.params["metrics"] if logs and name in logs
    }


@export
class ProgBarLogger(Callback):
    """Shows a bar (`verbose=1`), or prints a line every `log_freq` steps (`verbose=2`)."""

    def __init__(self, log_freq: int = 1, verbose: int = 2) -> None:
        self.log_freq, self.verbose = log_freq, verbose if world_rank() == 0 else 0

    def _start(self, title: str, steps: int | None) -> None:
        if self.verbose:
            print(title)
        self._steps, self._done, self._started = steps, 0, time.perf_counter()
        self._bar = tqdm(total=steps, unit="step", file=sys.stdout, disable=self.verbose != 1)

    def _step(self, step: Hint[int], logs: Logs = None) -> None:
        self._done += 1
        self._bar.update()
        if self._done % self.log_freq == 0 or self._done == self._steps:
            shown = "".join(
                f" - {name}: {value:.4f}" for name, value in _metrics(self, logs).items()
            )
            self._bar.set_postfix_str(shown[3:], refresh=False)
            if self.verbose > 1:
                print(
                    f"step {self._done}{f'/{self._steps}' if self._steps else ''}{shown} - "
                    f"{1000 * (time.perf_counter() - self._started) / self._done:.0f}ms/step"
                )

    on_train_batch_end = on_eval_batch_end = on_predict_batch_end = _step

    def on_epoch_begin(self, epoch: int, logs: Logs = None) -> None:
        self._start(f"Epoch {epoch + 1}/{self.params['epochs']}", self.params["steps"])

    def on_eval_begin(self, logs: Logs = None) -> None:
        self._start("Eval begin...", (logs or {}).get("steps"))

    def on_predict_begin(self, logs: Logs = None) -> None:
        self._start("Predict begin...", (logs or {}).get("steps"))

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        self._bar.close()

    def on_eval_end(self, logs: Logs = None) -> None:
        self._bar.close()

    on_predict_end = on_eval_end


@export
class ModelCheckpoint(Callback):
    """Saves to `save_dir/EPOCH` every `save_freq` epochs, and to `save_dir/final`."""

    def __init__(self, save_freq: int = 1, save_dir: str | None = None) -> None:
        self.save_freq, self.save_dir = save_freq, save_dir

    def _save(self, name: object) -> None:
        if self.save_dir and world_rank() == 0:
            path = os.path.abspath(f"{self.save_dir}/{name}")
            print(f"save checkpoint at {path}")
            self.model.save(path)

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        if epoch % self.save_freq == 0:
            self._save(epoch)

    def on_train_end(self, logs: Logs = None) -> None:
        self._save("final")


@export
class LRScheduler(Callback):
    """Steps the optimizer's schedule after each batch, or each epoch."""

    def __init__(self, by_step: bool = True, by_epoch: bool = False) -> None:
        require(not (by_step and by_epoch), "by_step option is mutually exclusive with by_epoch")
        self.by_step, self.by_epoch = by_step, by_epoch

    def _step_if(self, wanted: bool) -> None:
        schedule = getattr(self.model._optimizer, "_learning_rate", None)
        if wanted and isinstance(schedule, lr.LRScheduler):
            schedule.step()

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        self._step_if(self.by_epoch)

    def on_train_batch_end(self, step: int, logs: Logs = None) -> None:
        self._step_if(self.by_step)


class _Watcher(Callback):
    """Counts the evaluations since `monitor` last improved."""

    baseline: float | None = None

    def __init__(
        self, monitor: str, mode: str, patience: int, verbose: int, min_delta: float
    ) -> None:
        super().__init__()
        self.monitor, self.patience, self.verbose, self.min_delta = (
            monitor,
            patience,
            verbose,
            abs(min_delta),
        )
        self._sign = (
            1
            if one_of(mode, ("auto", "min", "max"), "mode") == "max"
            or (mode == "auto" and "acc" in monitor)
            else -1
        )
        self.on_train_begin()

    def on_train_begin(self, logs: Logs = None) -> None:
        self.best_value = -self._sign * math.inf if self.baseline is None else self.baseline
        self.wait = self.epoch = self.cooldown_counter = 0

    def on_eval_end(self, logs: Logs = None) -> None:
        if not logs or self.monitor not in logs:
            warnings.warn(
                f"{type(self).__name__} watches {self.monitor!r}, which is neither the loss nor "
                "a metric",
                stacklevel=2,
            )
            return
        current = _scalar(logs[self.monitor])
        improved = self._sign * (current - self.best_value) > self.min_delta
        self.best_value, self.wait = (current, 0) if improved else (self.best_value, self.wait + 1)
        self.epoch += 1
        self._react(improved)

    def _react(self, improved: bool) -> None:
        raise NotImplementedError


@export
class EarlyStopping(_Watcher):
    """Stops training after `patience` evaluations without improvement."""

    save_dir: str | None = None

    def __init__(
        self,
        monitor: str = "loss",
        mode: str = "auto",
        patience: int = 0,
        verbose: int = 1,
        min_delta: float = 0,
        baseline: float | None = None,
        save_best_model: bool = True,
    ) -> None:
        self.baseline, self.save_best_model, self.stopped_epoch = baseline, save_best_model, 0
        super().__init__(monitor, mode, patience, verbose, min_delta)

    def _react(self, improved: bool) -> None:
        self.stopped_epoch = self.epoch
        if improved and self.save_best_model and self.save_dir is not None:
            self.model.save(os.path.join(self.save_dir, "best_model"))
        if self.wait >= self.patience:
            self.model.stop_training = True
            if self.verbose:
                print(f"Epoch {self.epoch}: Early stopping.")


@export
class ReduceLROnPlateau(_Watcher):
    """Multiplies a constant learning rate by `factor` when the metric stops improving."""

    def __init__(
        self,
        monitor: str = "loss",
        factor: float = 0.1,
        patience: int = 10,
        verbose: int = 1,
        mode: str = "auto",
        min_delta: float = 0.0001,
        cooldown: int = 0,
        min_lr: float = 0,
    ) -> None:
        require(factor < 1, f"factor must be below 1, got {factor}")
        self.factor, self.cooldown, self.min_lr = factor, cooldown, min_lr
        super().__init__(monitor, mode, patience, verbose, min_delta)

    def in_cooldown(self) -> bool:
        return self.cooldown_counter > 0

    def _react(self, improved: bool) -> None:
        optimizer = self.model._optimizer
        if self.in_cooldown():
            self.cooldown_counter -= 1
            self.wait = 0 if improved or self.in_cooldown() else 1
        if isinstance(optimizer._learning_rate, lr.LRScheduler):
            warnings.warn(
                "ReduceLROnPlateau needs a constant learning rate, not a scheduler", stacklevel=2
            )
        elif self.wait >= max(self.patience, 1) and optimizer.get_lr() > self.min_lr:
            optimizer.set_lr(max(optimizer.get_lr() * self.factor, self.min_lr))
            self.cooldown_counter, self.wait = self.cooldown, 0
            if self.verbose and world_rank() == 0:
                print(
                    f"Epoch {self.epoch}: ReduceLROnPlateau reducing learning rate to "
                    f"{optimizer.get_lr()}."
                )


class _Reporter(Callback):
    """Sends the metrics of each training step, and of each evaluation, elsewhere."""

    _trained = _evaluated = 0

    def on_train_batch_end(self, step: int, logs: Logs = None) -> None:
        self._send("train", self._trained, logs)
        self._trained += 1

    def on_eval_end(self, logs: Logs = None) -> None:
        self._send("eval", self._evaluated, logs)
        self._evaluated += 1

    def _send(self, mode: str, step: int, logs: Logs) -> None:
        if world_rank() == 0:
            self._report(
                {f"{mode}/{name}": value for name, value in _metrics(self, logs).items()},
                mode,
                step,
            )

    def _report(self, values: dict[str, float], mode: str, step: int) -> None:
        raise NotImplementedError


@export
class VisualDL(_Reporter):
    """Logs with the `visualdl` package."""

    def __init__(self, log_dir: str) -> None:
        self.log_dir = log_dir

    @functools.cached_property
    def writer(self) -> Any:
        return try_import("visualdl").LogWriter(self.log_dir)

    def _report(self, values: dict[str, float], mode: str, step: int) -> None:
        for tag, value in values.items():
            self.writer.add_scalar(tag=tag, step=step, value=value)

    def on_train_end(self, logs: Logs = None) -> None:
        if "writer" in vars(self):
            vars(self).pop("writer").close()


@export
class WandbCallback(_Reporter):
    """Logs with the `wandb` package; the arguments are those of `wandb.init`."""

    def __init__(
        self,
        project: str | None = None,
        entity: str | None = None,
        name: str | None = None,
        dir: str | None = None,
        mode: str | None = None,
        job_type: str | None = None,
        **kwargs: Any,
    ) -> None:
        self.wandb = try_import("wandb")
        self.wandb_args = {
            "project": project,
            "entity": entity,
            "name": name,
            "dir": dir,
            "mode": mode,
            "job_type": job_type,
            **kwargs,
        }

    @functools.cached_property
    def run(self) -> Any:
        return self.wandb.run or self.wandb.init(**self.wandb_args)

    def _report(self, values: dict[str, float], mode: str, step: int) -> None:
        self.run.log({**values, f"{mode}/step": step})


class CallbackList:
    """The user's callbacks, and the default ones of the kinds that they lack."""

    def __init__(
        self,
        given: Any,
        model: Any,
        log_freq: int,
        save_freq: int = 1,
        save_dir: str | None = None,
        **params: Any,
    ) -> None:
        chosen = list(given) if isinstance(given, list | tuple) else [given] if given else []

        def unless_given(default: Callback) -> list[Callback]:
            return [] if any(isinstance(each, type(default)) for each in chosen) else [default]

        self.callbacks = [
            *unless_given(ProgBarLogger(log_freq, params["verbose"])),
            *chosen,
            *unless_given(ModelCheckpoint(save_freq, save_dir)),
            *unless_given(LRScheduler()),
        ]
        for each in self.callbacks:
            each.set_model(model)
            each.set_params(params)
            if isinstance(each, EarlyStopping):
                each.save_dir = save_dir

    def notify(self, event: str, *args: Any) -> None:
        for each in self.callbacks:
            getattr(each, f"on_{event}")(*args)
