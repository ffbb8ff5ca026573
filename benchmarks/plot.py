"""The speed comparison as a picture."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from benchmarks.contenders import TITLES


def draw(workloads: list[dict[str, Any]], path: Path) -> None:
    """A bar is a median, and its whisker spans the rounds."""
    matplotlib.rcParams |= {"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "bench"}
    figure = Figure(figsize=(8, 2.6), layout="constrained")
    [panels] = figure.subplots(1, len(workloads), sharey=True, squeeze=False)
    for panel, workload in zip(panels, workloads, strict=True):
        for result in workload["results"]:
            name, (median, low, high) = result["contender"], result["steps_per_second"].values()
            colour = "#1f6f8b" if name.startswith("interlock") else "#b0b7bd"
            panel.barh(TITLES[name], median, xerr=[[median - low], [high - median]], color=colour)
            panel.text(high, TITLES[name], f"  {median:.1f}", va="center")
        panel.set(title=workload["title"], xlabel="Steps a second")
        panel.margins(x=0.15)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    figure.savefig(path, metadata={"Date": None, "Creator": None})
