"""The chart of docs/performance.md."""

import matplotlib.pyplot as plt
import numpy as np
from timing import JOB_STEPS

PANELS = {
    "seconds": "A steady training step",
    "job": f"A job of {JOB_STEPS} steps, from a cold start",
}
PEERS = {"PyTorch": "#e07b39", "plain JAX": "#999999"}
OUR_COLOURS = ("#9ecae1", "#4292c6", "#08519c")
TICKS = (0.125, 0.25, 0.5, 1, 2, 4, 8)


def draw(rows, path):
    """`rows` has each workload's figures by runner: Paddle, the peers, and then our modes."""
    figure, panels = plt.subplots(len(PANELS), figsize=(10, 6.5), layout="constrained")
    _, *runners = next(iter(rows.values()))
    colours, width = [*PEERS.values(), *OUR_COLOURS], 1 / (len(runners) + 1)
    for panel, (key, title) in zip(panels, PANELS.items(), strict=True):
        for at, (runner, colour) in enumerate(zip(runners, colours, strict=True)):
            ratios = np.array([runs["Paddle"][key] / runs[runner][key] for runs in rows.values()])
            places = np.arange(len(rows)) + (at - (len(runners) - 1) / 2) * width
            label = runner if runner in PEERS else f"paddle_jax, {runner.strip('`')}"
            panel.bar(places, ratios - 1, width, bottom=1, color=colour, label=label)
        panel.axhline(1, color="black", linewidth=1)
        panel.set(title=title, ylabel="speed over Paddle's", yscale="log")
        panel.set_xticks(range(len(rows)), list(rows))
        panel.set_yticks(TICKS, [f"{each:g}" for each in TICKS])
        panel.minorticks_off()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    figure.savefig(path, dpi=90)
