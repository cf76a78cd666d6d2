"""The names that `scan` reports as differing. docs/differences.md explains each."""

_BY_REASON = {
    "its random numbers are not Paddle's for the same seed": """binomial poisson standard_gamma
        nn.Dropout nn.Dropout2D nn.Dropout3D nn.AlphaDropout nn.functional.dropout
        nn.functional.dropout2d nn.functional.dropout3d nn.functional.alpha_dropout""",
    "it copies, so the result shares no memory with its source": (
        "from_numpy from_dlpack utils.dlpack.from_dlpack"
    ),
    "it builds only plain data unless allow_pickle=True": "load",
    "it acts on what a PyLayer saves, and on nothing else": "autograd.saved_tensors_hooks",
    "it works in dynamic mode only": "Model",
    "flags that tune Paddle's C++ runtime have no effect": "set_flags",
    "in a graph it needs max_step_num": "nn.dynamic_decode",
}
DIFFERENCES = {
    f"paddle.{name}": reason for reason, names in _BY_REASON.items() for name in names.split()
}
