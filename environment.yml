# From this folder: conda env create -f environment.yml, then conda activate memory-lab.
# The libraries come from pip, because conda-forge's nbgrader and openai are too old for the course.
name: memory-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .
