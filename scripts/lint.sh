#!/usr/bin/env bash
# Runs shellcheck, clang-format, ruff, mypy and clang-tidy. Any finding is an error.
#
#   scripts/lint.sh            everything
#   scripts/lint.sh PATH...    the files in these folders
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cd "$root"

install_packages build test lint
for tool in shellcheck clang-format-19 clang-tidy-22; do
  command -v "$tool" >/dev/null || { name_packages lint && die "$tool is missing"; }
done

# files PATTERN: those of the chosen files that match, whether committed yet or not.
chosen=("$@")
files() {
  git ls-files --cached --others --exclude-standard -- "${chosen[@]}" | { grep -E "$1" || true; }
}

files '\.(ba)?sh$|^\.ci/run$' | xargs -r shellcheck --external-sources
files '\.(h|cpp|cu|cuh)$' | xargs -r clang-format-19 --dry-run --Werror

# Debian 12 has no ruff, and its mypy is too old for NumPy's types.
python_tools=$build_dir/python-tools
if [[ -n $(files '\.py$') ]]; then
  [[ -e $python_tools/installed ]] || {
    /usr/bin/python3 -m pip install --quiet --upgrade --target "$python_tools" \
      ruff==0.12.0 mypy==1.16.1 numpy==2.2.6 && touch "$python_tools/installed"
  }
  files '\.py$' | xargs "$python_tools/bin/ruff" check --quiet --no-cache
  files '\.py$' | xargs "$python_tools/bin/ruff" format --diff --quiet --no-cache
  # Tests need no annotations.
  files '^(src|examples|scripts)/.*\.py$' | PYTHONPATH=$python_tools xargs -r /usr/bin/python3 -m mypy \
    --strict --no-error-summary --cache-dir "$build_dir/mypy"
fi

# Each unit of the build that holds a chosen file, once. Most units are a whole folder.
units() {
  local file unit
  declare -A unit_of
  while read -r unit; do
    unit_of[$unit]=$unit
    [[ $unit == */Unity/* ]] || continue
    while read -r file; do unit_of[$file]=$unit; done < <(grep -oP '^#include "\K[^"]+' "$unit")
  done < <(grep -oP '^  "file": "\K[^"]+' "$lint_dir/compile_commands.json")
  files '\.cpp$' | while read -r file; do
    unit=${unit_of[$root/$file]:-}
    if [[ -n $unit ]]; then echo "$unit"; else say "not built on this machine, so not analysed: $file"; fi
  done | sort -u
}

# Unlike earlier versions, clang-tidy 22 skips system headers, which makes it four times as fast.
# cmake/Defaults.cmake says why two of Clang's warnings are off.
lint_dir=$build_dir/lint
cmake -S . -B "$lint_dir" -G Ninja --log-level=WARNING -DOPGAUGE_BUILD_TESTS=ON \
  -DTORCH_ROOT="$(scripts/setup-torch.sh --find || true)" >&2
units | xargs -r -d '\n' -n 1 -P "$(nproc)" clang-tidy-22 -p "$lint_dir" --quiet \
  --config-file=.clang-tidy --extra-arg=-Wno-unknown-warning-option \
  --extra-arg=-Wno-bitwise-instead-of-logical \
  --extra-arg=-Wno-deprecated-declarations --extra-arg=-fno-caret-diagnostics
say "Lint is clean."
