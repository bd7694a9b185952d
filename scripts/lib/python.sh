#!/usr/bin/env bash
# Builds, lints and tests the Python package, and replays bags that other programs wrote. Arguments go to pytest.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
cd "$root"
venv=$cache/python
# A sourced ROS brings a numpy and pytest plugins of its own.
unset PYTHONPATH

install_packages() {
  say "Installing the Python package's test tools in .ros/"
  make_venv "$venv" "$lib/python.lock"
}

check_prerequisites
once "$venv.done" "$(python3 --version && fingerprint "$lib/python.lock")" install_packages

say "Linting and testing the Python package"
export PYO3_PYTHON=$venv/bin/python
# The feature keeps this build of PyO3 apart from maturin's. Otherwise each would make the other start again.
cargo clippy --locked --package pylawnpath --features pyo3/extension-module --no-deps -- -D warnings
cargo build --locked --bin lawnpath
wheels=$(mktemp -d)
trap 'rm -r "$wheels"' EXIT
"$venv/bin/maturin" build --quiet --profile dev --compatibility linux --interpreter "$PYO3_PYTHON" --out "$wheels"
"$venv/bin/python" -m pip install --quiet --no-deps --no-index --force-reinstall "$wheels"/*.whl

"$venv/bin/mypy" --strict --no-error-summary --cache-dir "$cache/python-mypy" bindings/python/pylawnpath
(cd "$wheels" && "$venv/bin/python" -m mypy.stubtest --concise pylawnpath._core)
PATH=$(realpath "${CARGO_TARGET_DIR:-target}")/debug:$PATH MPLBACKEND=agg MPLCONFIGDIR=$cache/matplotlib \
  "$venv/bin/python" -m pytest -q -p no:cacheprovider tests/python "$@"
