# shellcheck shell=bash
# What the other scripts share. All their chatter goes to standard error.

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # used by the scripts that source this file
build_dir=$(realpath -ms "${OPGAUGE_BUILD_DIR:-$root/build}")

conda_recipe='conda env create --file environment.yml && conda activate opgauge'

say() { printf '%s\n' "$*" >&2; }

die() {
  say "error: $*"
  exit 3
}

# For a bad command line.
refuse() {
  say "error: $*"
  exit 2
}

# choose_parts "ALL" [WORD...]: sets `parts` to the words, or without any to all.
choose_parts() {
  local part
  parts=("${@:2}")
  ((${#parts[@]} > 0)) || read -ra parts <<<"$1"
  for part in "${parts[@]}"; do
    [[ " $1 " == *" $part "* ]] || refuse "'$part' is not one of: $1"
  done
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    say "Without root, take the packages from conda-forge:"
    say "  $conda_recipe"
    die "this needs root, and there is no sudo: $*"
  fi
}

is_debian_12() {
  grep -qx 'ID=debian' /etc/os-release && grep -qx 'VERSION_ID="12"' /etc/os-release
} 2>/dev/null

# An active conda environment is ours if it has Highway and a compiler, as environment.yml has.
in_our_conda_environment() {
  [[ -e ${CONDA_PREFIX:-/none}/include/hwy/highway.h && -x $CONDA_PREFIX/bin/c++ ]]
}

conda_platform() { echo "linux-${1/x86_64/64}"; }

# conda_create FOLDER PLATFORM PACKAGE...: an environment is made again when its packages change.
conda_create() {
  local tool
  [[ $(cat "$1/.packages" 2>/dev/null) != "${*:2}" ]] || return 0
  tool=$(command -v micromamba || command -v mamba || command -v conda) ||
    die "this needs micromamba, mamba or conda on PATH"
  rm -rf "$1"
  # The overrides describe the host that will run the packages.
  CONDA_SUBDIR=$2 CONDA_OVERRIDE_GLIBC=2.28 "$tool" create --yes --quiet --prefix "$1" \
    --override-channels --channel conda-forge "${@:3}" >&2 </dev/null || die "cannot create $1"
  echo "${*:2}" >"$1/.packages"
}

# packages_for GROUP...: the names in scripts/packages.txt.
packages_for() {
  local group
  for group in "$@"; do
    awk -v group="$group" '$1 == group { print $2 }' "$root/scripts/packages.txt"
  done
}

# For a distribution on which we install nothing ourselves.
name_packages() {
  say "These are needed; the names are Debian's, so install your distribution's equivalents:"
  say "  $(packages_for "$@" | tr '\n' ' ')"
  say "Or take them from conda-forge, which needs no root:"
  say "  $conda_recipe"
}

# install_packages GROUP...: on Debian 12, installs those that are missing, unless conda has ours.
install_packages() {
  { is_debian_12 && ! in_our_conda_environment; } || return 0
  local package missing=()
  for package in $(packages_for "$@"); do
    if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  say "Installing ${missing[*]}"
  # One broken source in the list should not stop packages that come from another.
  as_root apt-get update -qq >&2 </dev/null || say "warning: apt-get update failed"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}" >&2 </dev/null || die "cannot install ${missing[*]}"
}

# Prints the path of an nvcc that knows C++20. The toolkit's installer does not put it on PATH.
find_nvcc() {
  local nvcc
  nvcc=$(command -v "${CUDACXX:-nvcc}" || command -v /usr/local/cuda/bin/nvcc) || return
  [[ $("$nvcc" --version) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12)) && echo "$nvcc"
}

# build_with_tests FOLDER CMAKE_ARGS...: a further build, without the optional libraries.
build_with_tests() {
  cmake -S "$root" -B "$1" -G Ninja --log-level=WARNING -DOPGAUGE_BUILD_TESTS=ON \
    -DOPGAUGE_WERROR=ON -DACLNN_BUILD_CUDA=OFF -DACLNN_BUILD_TORCH=OFF "${@:2}" >&2 &&
    cmake --build "$1" --parallel "$(nproc)" -- -k 0 >&2
}

# run_tests FOLDER [CTEST ARGS]
run_tests() {
  ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$(nproc)" \
    --exclude-regex '^Slow/' "${@:2}"
}

# with_arm_emulation COMMAND...: the tool starts its own workers, so the kernel must know to run them
# through qemu. The rule lives in a namespace, and leaves the host as it is. It needs Linux 6.7.
with_arm_emulation() {
  # shellcheck disable=SC2016 # for the inner shell
  QEMU_CPU=neoverse-n1 unshare --map-root-user --mount bash -ec '
    mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
    grep "^:" /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
    exec "$@"' bash "$@"
}
