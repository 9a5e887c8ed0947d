#!/usr/bin/env bash
# Counts how often `opgauge accept` accepts hosts of mock cards.
#
#   scripts/measure-accept.sh [TRIES [DURATION]]    20 tries with a load of 2m by default
#
# CARDS is the number of cards, and PLANTED names a fault of tests/libraries/card.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

tries=${1:-20} duration=${2:-2m} accepted=0
"$root/scripts/build.sh" tests >&2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
SECONDS=0
for ((try = 1; try <= tries; ++try)); do
  if "$build_dir/bin/opgauge" accept --backend "$build_dir/tests/lib/libcard.so" \
    --duration "$duration" --out "$work/$try" --quiet >/dev/null; then
    accepted=$((accepted + 1))
  fi
done
echo "accepted $accepted of $tries, in $((SECONDS / tries)) s each"
