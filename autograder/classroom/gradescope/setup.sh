#!/bin/bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
umask 022 # students' code runs as another user, who must be able to read Python
cd /autograder/source

if [ -s packages.txt ]; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive xargs apt-get install --yes --no-install-recommends <packages.txt
fi

# Whatever the image's own Python is, uv fetches the version that the bundle was made with.
python3 -m pip install --target /opt/uv uv
export UV_PYTHON_INSTALL_DIR=/opt/python UV_NO_CACHE=1
/opt/uv/bin/uv venv --python "$(cat python-version.txt)" /opt/grader
/opt/uv/bin/uv pip install --python /opt/grader --compile-bytecode \
    --constraint constraints.txt ./*.whl

/opt/grader/bin/python -I -m autograder.classroom.gradescope.running --try-out
