#!/usr/bin/env bash
# Installs what is missing, builds what this run needs, and runs `opgauge run ARGS`.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

parts=()
previous=
for argument in "$@"; do
  if [[ $previous == --backend || $argument == --backend=* ]]; then
    backend=${argument##*=}
    case ${backend,,} in
      cpu | cuda | torch) parts+=("${backend,,}") ;;
      *) parts+=(tool) ;;
    esac
  fi
  previous=$argument
done

"$root/scripts/build.sh" "${parts[@]:-cpu}"
exec "$build_dir/bin/opgauge" run "$@"
