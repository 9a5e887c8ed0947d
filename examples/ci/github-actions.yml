# A pull-request gate and a nightly job. Copy this file into .github/workflows/, and nightly.sh into
# ci/. The runner needs opgauge, and `make` stands for whatever builds your libmine.so.
name: operators
on:
  pull_request:
  schedule:
    - cron: "0 2 * * *"

jobs:
  gate:
    if: github.event_name == 'pull_request'
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
        with: {path: new}
      - uses: actions/checkout@v4
        with: {path: old, ref: "${{ github.event.pull_request.base.sha }}"}
      - run: make -C old && make -C new
      - run: opgauge run new/gate.yaml --backend old=old/libmine.so --backend new=new/libmine.so --out gate --force
      - if: always()
        run: opgauge compare gate --format markdown >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with: {name: gate, path: gate/report.html}

  nightly:
    if: github.event_name == 'schedule'
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - run: make
      - run: ci/nightly.sh "$HOME/opgauge-runs" publish gate.yaml --backend ./libmine.so --tag "commit=$GITHUB_SHA"
      - if: always()
        run: find publish -name '*.md' -exec cat {} + >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with: {name: nightly, path: publish}
