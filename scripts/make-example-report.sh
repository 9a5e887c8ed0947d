#!/usr/bin/env bash
# Makes reports/example and its picture, docs/report.png. It needs Chromium.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages test
"$root/scripts/build.sh" cpu torch
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
cmake --install "$build_dir" --prefix "$tree" >/dev/null
cd "$tree"
cp "$build_dir/lib/libaclnn_torch.so" lib/
PATH=$tree/bin:$PATH
opgauge run --backend torch --dtype fp32,fp16,bf16 --shapes 4x1024,64x1024,1024x1024 \
  --op add,mul,exp,gelu,silu,lerps,sinc,softmax,layer_norm,rms_norm,reduce_sum,cumsum \
  --set rounds=3 --set budget=60ms --keep-build 0 --out example
# The run records its paths, which are of no use to a reader.
torch_folder=$(dirname "$("$root/scripts/setup-torch.sh" --find)")
sed -i "s|$tree|/opt/opgauge|g; s|$torch_folder|/opt/libtorch|g" example/*
cp example/* "$root/reports/example"
chromium --headless --no-sandbox --disable-gpu --hide-scrollbars --user-data-dir=profile \
  --host-resolver-rules='MAP * ~NOTFOUND' --window-size=1320,1220 \
  --screenshot="$root/docs/report.png" "file://$tree/example/report.html" 2>/dev/null
