#!/usr/bin/env bash
# Makes a package, and prints its path.
#
#   scripts/package.sh          a tarball that runs from any folder of a host with no network
#   scripts/package.sh --deb    a .deb
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

[[ $* == "" || $* == --deb ]] || refuse "usage: scripts/package.sh [--deb]"
install_packages package
command -v patchelf >/dev/null || { name_packages package && die "patchelf is missing"; }
"$root/scripts/build.sh" cpu
if find_nvcc >/dev/null; then "$root/scripts/build.sh" cuda; fi

name=$("$build_dir/bin/opgauge" --version | tr ' ' -)-$(uname -m)
if [[ ${1:-} == --deb ]]; then
  (cd "$build_dir" && cpack -D CPACK_PACKAGE_FILE_NAME="$name" >&2) || die "cpack failed"
  echo "$build_dir/$name.deb"
  exit
fi

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
tree=$staging/$name
cmake --install "$build_dir" --prefix "$tree" >/dev/null
libraries=("$tree"/lib/*.so)
mkdir -p "$tree"/{lib/bundled,licenses,source}
ln -s share/opgauge/configs share/doc/opgauge/{README.md,docs} "$tree"
cp -r "$root"/{cmake,kernels} "$tree/source"

# glibc and the C++ runtime stay the host's. A process holds one of each, and the host's drivers
# and its PyTorch may need a newer one than ours.
host_libraries='/(ld-linux[^/]*|lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s))\.so[^/]*$'
ldd "$build_dir/bin/opgauge" "${libraries[@]}" | sed -n 's/.* => \(\/.*\) (0x.*/\1/p' | sort -u |
  grep -Ev "$host_libraries" | while read -r library; do
  cp -L "$library" "$tree/lib/bundled"
  if package=$(dpkg-query -S "$(realpath "$library")" 2>/dev/null); then
    cp -L "/usr/share/doc/${package%%:*}/copyright" "$tree/licenses/${package%%:*}" ||
      say "warning: no licence text for $library"
  fi
done

# shellcheck disable=SC2016 # $ORIGIN is for the dynamic loader
{
  patchelf --set-rpath '$ORIGIN/../lib/bundled' "$tree/bin/opgauge"
  patchelf --set-rpath '$ORIGIN/bundled' "$tree"/lib/*.so
  patchelf --set-rpath '$ORIGIN' "$tree"/lib/bundled/*
}

tar -C "$staging" --owner=0 --group=0 -czf "$build_dir/$name.tar.gz" "$name"
echo "$build_dir/$name.tar.gz"
