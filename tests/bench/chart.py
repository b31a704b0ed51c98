"""A bar chart, as SVG, of how many times as fast as the fastest peer Fanfold is."""
import math
from html import escape

from contest import Row
from report import duration

WIDTH, LEFT, RIGHT, TOP, PITCH = 900, 220, 280, 68, 26
INK, FAINT, GRID, BAR = "#1f2328", "#656d76", "#e4e7eb", "#2a6fb0"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def draw(rows: list[Row], subtitle: str) -> str:
    rows = sorted((row for row in rows if not row.failure), key=lambda row: -row.ratio())
    most = max((math.ceil(row.ratio()) for row in rows), default=1)
    unit = (WIDTH - LEFT - RIGHT) / most
    bottom = TOP + PITCH * len(rows)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 34}" '
             f'font-family="Helvetica, Arial, sans-serif" font-size="13" fill="{INK}">',
             '<rect width="100%" height="100%" fill="white"/>',
             text(16, 28, "How many times as fast as the fastest peer", 'font-size="17" font-weight="bold"'),
             text(16, 48, subtitle, f'fill="{FAINT}"')]
    step = math.ceil(most / 8)
    for tick in sorted({1, *range(step, most + 1, step)}):
        x = LEFT + tick * unit
        parts += [f'<path d="M{x:.1f} {TOP}V{bottom}" stroke="{FAINT if tick == 1 else GRID}"/>',
                  text(x, bottom + 18, f"{tick}×", f'text-anchor="middle" fill="{FAINT}"')]
    for index, row in enumerate(rows):
        y, length = TOP + PITCH * index, row.ratio() * unit
        peer = f"{row.fastest} {duration(row.outcomes[row.fastest or ''].seconds)}"
        parts += [text(LEFT - 10, y + 17, row.job.name, 'text-anchor="end"'),
                  f'<rect x="{LEFT}" y="{y + 4}" width="{length:.1f}" height="18" fill="{BAR}"/>',
                  text(LEFT + length + 6, y + 17, f"{row.ratio():.1f}×", 'font-weight="bold"'),
                  text(WIDTH - RIGHT + 56, y + 17, duration(row.ours.seconds)),
                  text(WIDTH - RIGHT + 120, y + 17, peer, f'fill="{FAINT}"')]
    parts += [text(WIDTH - RIGHT + 56, TOP - 4, "Fanfold", 'font-weight="bold"'),
              text(WIDTH - RIGHT + 120, TOP - 4, "fastest peer", f'font-weight="bold" fill="{FAINT}"')]
    return "\n".join([*parts, "</svg>"]) + "\n"
