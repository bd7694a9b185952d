#!/usr/bin/env bash
# Builds, type-checks and tests the Python package, and replays bags that other programs wrote. Arguments go to pytest.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
cd "$root"
venv=$cache/python
# A sourced ROS brings a numpy and pytest plugins of its own.
unset PYTHONPATH

check_prerequisites
locked_venv python

export PYO3_PYTHON=$venv/bin/python
profile=${LAWNPATH_PROFILE:-dev}
cargo build --locked --profile "$profile" "${packages[@]}" --bin lawnpath
wheels=$(mktemp -d)
trap 'rm -r "$wheels"' EXIT
"$venv/bin/maturin" build --quiet --profile "$profile" --compatibility linux --interpreter "$PYO3_PYTHON" --out "$wheels"
"$venv/bin/python" -m pip install --quiet --no-deps --no-index --force-reinstall "$wheels"/*.whl

"$venv/bin/mypy" --strict --no-error-summary --cache-dir "$cache/python-mypy" bindings/python/pylawnpath
(cd "$wheels" && "$venv/bin/python" -m mypy.stubtest --concise pylawnpath._core)
PATH=$(realpath "${CARGO_TARGET_DIR:-target}")/${profile/#dev/debug}:$PATH MPLBACKEND=agg MPLCONFIGDIR=$cache/matplotlib \
  "$venv/bin/python" -m pytest -q -p no:cacheprovider tests/python "$@"
