"""The look of every figure, whatever the user's own matplotlib settings are."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import RcParams, rcParams, rcParamsDefault

DPI = 200
FONT_SIZE = 10  # points

_STYLE: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": FONT_SIZE,
    "axes.titlesize": 10,
    "axes.titley": 1.0,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.7,
    "axes.axisbelow": True,
    "grid.color": "0.85",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.5,
    "patch.facecolor": "0.6",
    "axes.prop_cycle": "cycler(color=['black'])",
}
_SETTINGS: dict[Any, Any] = {
    name: rcParamsDefault[name] for name in rcParamsDefault if name != "backend"
}
_SETTINGS |= RcParams(_STYLE).items()


@contextmanager
def house_style() -> Iterator[None]:
    """Unlike `rc_context`, this does not validate the settings again each time."""
    ours = {name: value for name, value in _SETTINGS.items() if rcParams._get(name) is not value}
    before = {name: rcParams._get(name) for name in ours}
    _apply(ours)
    try:
        yield
    finally:
        _apply(before)


def _apply(settings: dict[Any, Any]) -> None:
    for name, value in settings.items():
        rcParams._set(name, value)
