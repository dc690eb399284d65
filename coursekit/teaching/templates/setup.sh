#!/usr/bin/env bash
# Gradescope runs this once, to build its image. It installs only what is missing.
set -euo pipefail
cd "$(dirname "$0")"
if ! command -v bwrap >/dev/null; then
    apt-get update && apt-get install -y bubblewrap || echo "Going on without a sandbox."
fi
command -v uv >/dev/null || python3 -m pip install uv || {
    apt-get install -y python3-pip && python3 -m pip install --break-system-packages uv
}
# Students' code runs as another user, who must be able to read Python but not the assignment.
export UV_PYTHON_INSTALL_DIR="$PWD/python" UV_LINK_MODE=copy
umask 022
uv venv --quiet --allow-existing --python ">=3.11" environment
uv pip install --quiet --python environment --requirement requirements.txt --constraint constraints.txt
chmod -R a+rX library environment
chmod 700 assignment
