# shellcheck shell=bash
# Sourced by every script that needs the toolchain. Apart from pixi's and ccache's download and
# compiler caches, it writes only inside the checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
environments=$root/.pixi/envs
toolchain=default # The environment that builds.

say() { printf 'eyelid: %s\n' "$*" >&2; }
die() { say "$@"; exit 2; }

# Prints the path of pixi, fetching a private copy if the machine has none.
pixi_path() {
  local home=$root/.pixi/tool
  command -v pixi && return
  if [[ ! -x $home/bin/pixi ]]; then
    say "fetching pixi, the package manager, into .pixi/tool"
    if command -v micromamba >/dev/null; then
      micromamba create --quiet --yes --prefix "$home" --channel conda-forge pixi >&2
    elif command -v curl >/dev/null; then
      curl -fsSL https://pixi.sh/install.sh | PIXI_HOME=$home PIXI_NO_PATH_UPDATE=1 bash >&2
    else
      wget -qO- https://pixi.sh/install.sh | PIXI_HOME=$home PIXI_NO_PATH_UPDATE=1 bash >&2
    fi
    [[ -x $home/bin/pixi ]] || die "could not fetch pixi: check the network, or install it from pixi.sh"
  fi
  echo "$home/bin/pixi"
}

# install_environment NAME: brings one environment of pixi.toml up to date.
install_environment() {
  local installed=$environments/$1/.installed-from pixi
  [[ -f $installed && $(<"$installed") == "$root$(<"$root/pixi.toml")" ]] && return
  pixi=$(pixi_path) || exit 2
  say "installing the '$1' packages into .pixi (once; up to 1 GB to download)"
  "$pixi" install --manifest-path "$root/pixi.toml" --environment "$1" >&2 ||
    die "could not install the packages: see the message above"
  printf '%s' "$root$(<"$root/pixi.toml")" >"$installed"
}

# with_toolchain COMMAND...: runs it with our compiler and libraries, and none of the caller's.
with_toolchain() {
  env -u CXXFLAGS -u CPPFLAGS -u LDFLAGS -u CPATH -u CPLUS_INCLUDE_PATH -u LIBRARY_PATH \
    -u LD_LIBRARY_PATH -u PKG_CONFIG_PATH CONDA_PREFIX="$environments/$toolchain" \
    CCACHE_BASEDIR="$root" PATH="$environments/$toolchain/bin:$PATH" "$@"
}

# A compiler takes up to 1.5 GB, so memory can be scarcer than cores.
build_jobs() {
  local kilobytes by_memory
  read -r _ kilobytes _ < <(grep MemAvailable /proc/meminfo)
  by_memory=$((kilobytes / 1500000))
  echo $((by_memory < 1 ? 1 : by_memory < $(nproc) ? by_memory : $(nproc)))
}

# build PRESET TARGET...: installs, configures and compiles whatever is missing or out of date.
# It prints nothing when there is nothing to do.
build() (
  local preset=$1 folder=$root/build/$1
  shift
  [[ $(uname -sm) == "Linux x86_64" ]] || die "only Linux on x86-64 is supported, not $(uname -sm)"
  # Both the packages and the build hold absolute paths, so a checkout that has moved starts again.
  if [[ -f $root/build/.root && $(<"$root/build/.root") != "$root" ]]; then
    rm -rf "$root/build" "$root/.pixi"
  fi
  mkdir -p "$folder"
  echo "$root" >"$root/build/.root.$$" && mv "$root/build/.root.$$" "$root/build/.root"
  exec 9>"$folder/.lock" </dev/null
  flock 9
  install_environment "$toolchain"
  if [[ ! -f $folder/build.ninja ]]; then
    say "configuring the $preset build"
    with_toolchain cmake -S "$root" --preset "$preset" >"$folder/configure.log" 2>&1 ||
      die "could not configure: $(<"$folder/configure.log")"
  fi
  [[ $(with_toolchain ninja -C "$folder" -n "$@") == *"no work to do"* ]] && return
  say "compiling (a few minutes the first time)"
  with_toolchain ninja -C "$folder" -j "$(build_jobs)" "$@" >&2 || die "the build failed"
)

# Prints the flags with which the lint environment's clang finds the build's headers and libraries.
clang_flags() {
  local prefix=$environments/default
  printf '%s\n' --no-default-config --target=x86_64-conda-linux-gnu "--gcc-toolchain=$prefix" \
    "--sysroot=$prefix/x86_64-conda-linux-gnu/sysroot" "-isystem$prefix/include"
}
