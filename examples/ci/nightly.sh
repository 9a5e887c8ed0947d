#!/usr/bin/env bash
# One night of a regression job. Its exit code is that of the run.
#
#   nightly.sh RUNS PUBLISH [ARGUMENTS OF opgauge run]
#
# The folder RUNS must last from night to night. The folder PUBLISH gets the reports for the CI server.
set -euo pipefail
runs=$1 publish=$2
shift 2
tonight=$runs/$(date -u +%F-%H%M%S.%3N)
mkdir -p "$runs" "$publish"
rm -f "$publish"/{junit.xml,report.html,compare.{html,csv,md}}

baseline=()
if [[ -e $runs/baseline ]]; then baseline=(--baseline "$runs/baseline"); fi
status=0
opgauge run "$@" "${baseline[@]}" --out "$tonight" || status=$?
((status <= 1)) && [[ -e $tonight/results.csv ]] || exit "$status"

# The baseline is the last night that passed, so a regression stays red until it is fixed or accepted.
# The first night with any rows is a baseline even if it fails, so that the next night can compare.
if ((status == 0)) || { [[ ! -e $runs/baseline ]] && (($(wc -l <"$tonight/results.csv") > 1)); }; then
  ln -sfn "${tonight##*/}" "$runs/baseline"
fi

for report in "$tonight"/{junit.xml,report.html,compare.{html,csv,md}}; do
  if [[ -e $report ]]; then cp "$report" "$publish"; fi
done
opgauge history "$runs"/* --out "$publish" --force || true
exit "$status"
