#!/usr/bin/env bash
# Makes Windows' CPython, with olslab and its libraries, and a Wine prefix, in the folder $1.
set -euo pipefail
need() {
  command -v "$1" >/dev/null || { echo "make test-windows needs $1 on the PATH. $2" >&2; exit 1; }
}
need wineserver "On Debian, run: apt-get install --no-install-recommends wine wine64"
need micromamba "It fetches Windows' Python from conda-forge. See https://mamba.readthedocs.io"
rm -rf "$1"
mkdir -p "$1"
folder=$(realpath "$1")

# Wine 8 cannot load _wmi.pyd of later Pythons, or later versions of rpds-py.
timeout 900 micromamba create --yes --quiet --prefix "$folder/python" --platform win-64 \
  --override-channels --channel conda-forge python=3.11
rm -rf "$folder/python/lib"  # It holds pip in Linux's layout, and Wine could take it for Lib.
grep -v '^rpds-py=' constraints.txt >"$folder/constraints.txt"
echo rpds-py==0.18.0 >"$folder/overrides.txt"
timeout 900 .venv/bin/uv pip install --quiet --python .venv/bin/python --python-version 3.11 \
  --python-platform x86_64-pc-windows-msvc --target "$folder/python/Lib/site-packages" \
  --constraints "$folder/constraints.txt" --overrides "$folder/overrides.txt" --editable . distlib
cp tests/windows/wine_corrections.py "$folder/python/Lib/site-packages/sitecustomize.py"

export WINEPREFIX="$folder/wine" WINEDEBUG=-all
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe='
trap 'wineserver --kill || true' EXIT  # Only the server of this prefix.
timeout 600 wine winecfg -v win10 </dev/null >"$folder/wine.log" 2>&1
# uv wrote scripts for Linux. These are the .exe files that pip makes on Windows.
timeout 600 wine "$folder/python/python.exe" - <<'PYTHON' 2>&1 | cat
import sysconfig
from importlib.metadata import distribution

from distlib.scripts import ScriptMaker

maker = ScriptMaker(None, sysconfig.get_path("scripts"))
maker.variants = {""}
for package in ("alembic", "olslab"):
    for script in distribution(package).entry_points.select(group="console_scripts"):
        maker.make(f"{script.name} = {script.value}")
PYTHON
timeout 60 wineserver --wait  # It saves the prefix's settings as it ends.
