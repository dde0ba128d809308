"""The memory library: `memory.ThreeLayerMemory`, and the parts that the capstone builds on."""
