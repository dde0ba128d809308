"""Colours that follow Jupyter's theme. Outside Jupyter the fallbacks apply."""

INK = "var(--jp-content-font-color1,#1f2328)"
FAINT = "var(--jp-content-font-color2,#5f6670)"
GRID = "var(--jp-border-color2,#e0e0e0)"
PAPER = "var(--jp-layout-color0,#fff)"
# Mid tones, so that each stands out on white and on near-black.
BLUE, ORANGE, GREEN, PURPLE, GOLD, GREY = (
    "#3d8fd1",
    "#e08a1e",
    "#1f9e78",
    "#b56fc4",
    "#d9b928",
    "#8b939c",
)
GOOD, BAD = GREEN, "#e0503c"
