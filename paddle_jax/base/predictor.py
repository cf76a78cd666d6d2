"""The names that the predictor had before `paddle.inference`."""

from __future__ import annotations

from ..inference import Config, DataType, Predictor

AnalysisConfig, PaddleDType = Config, DataType


class AnalysisPredictor(Predictor):
    get_input_tensor, get_output_tensor = Predictor.get_input_handle, Predictor.get_output_handle
    zero_copy_run = Predictor.run


create_paddle_predictor = AnalysisPredictor
