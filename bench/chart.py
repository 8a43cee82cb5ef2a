"""The bar chart of docs/performance.md."""

from pathlib import Path

Times = dict[str, tuple[float, float]]

PANELS = ["Visibility, two phases", "Shaded frame"]
PANEL_WIDTH, BAR_WIDTH, BAR_HEIGHT, LABEL_WIDTH = 420, 240, 18, 90
OURS, THEIRS = "#1f6fb2", "#a0a0a0"


def text(x: float, y: float, words: str, extra: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {extra}>{words}</text>'


def bar(x: float, y: float, width: float, color: str, words: str) -> str:
    box = f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{BAR_HEIGHT}" fill="{color}"/>'
    return box + text(x + width + 6, y + 14, words)


def write_chart(path: Path, ours: Times, theirs: Times) -> None:
    """Each scene has a visibility time and a frame time, in milliseconds."""
    parts = []
    for panel, title in enumerate(PANELS):
        left = 16 + panel * PANEL_WIDTH
        longest = max(times[panel] for times in [*ours.values(), *theirs.values()])
        parts.append(text(left, 26, title, 'font-weight="bold"'))
        for index, scene in enumerate(ours):
            top = 42 + index * 54
            parts.append(text(left, top + 24, scene))
            for offset, times, color in [(0, ours, OURS), (BAR_HEIGHT + 2, theirs, THEIRS)]:
                time_ms = times[scene][panel]
                width = BAR_WIDTH * time_ms / longest
                parts.append(bar(left + LABEL_WIDTH, top + offset, width, color, f"{time_ms:.2f} ms"))
    legend = 42 + len(ours) * 54
    parts += [bar(16, legend, BAR_HEIGHT, OURS, "Scree"), bar(106, legend, BAR_HEIGHT, THEIRS, "vk_lod_clusters")]
    size = f'width="{len(PANELS) * PANEL_WIDTH}" height="{legend + 32}"'
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">\n'
        f'<rect {size} fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )
