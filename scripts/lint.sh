#!/usr/bin/env bash
# Runs shellcheck, clang-format and clang-tidy. Any finding is an error.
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

# Unlike earlier versions, clang-tidy 22 skips system headers, which makes it four times as fast.
# It gets a configuration of its own, since it cannot read GCC's precompiled headers.
# Deprecations are left to GCC: Clang reports one inside libstdc++ 12's own stable_sort.
lint_dir=$build_dir/lint
cmake -S . -B "$lint_dir" -G Ninja --log-level=WARNING -DOPGAUGE_BUILD_TESTS=ON \
  -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DTORCH_ROOT="$(scripts/setup-torch.sh --find || true)" >&2
files '\.cpp$' | while read -r file; do
  if grep -qF "\"file\": \"$root/$file\"" "$lint_dir/compile_commands.json"; then
    echo "$file"
  else
    say "not built on this machine, so not analysed: $file"
  fi
done | xargs -r -n 1 -P "$(nproc)" clang-tidy-22 -p "$lint_dir" --quiet \
  --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-deprecated-declarations \
  --extra-arg=-fno-caret-diagnostics
say "Lint is clean."
