# shellcheck shell=bash
# What the scripts share. Sourcing this file stops the script at its first failure, and sets
#   SOURCE        the checkout
#   ISOBAR_BUILD  the build folder: SOURCE/build, unless the environment names another
#   CACHE         where downloaded tools are kept between runs
set -euo pipefail
shopt -s inherit_errexit nullglob

SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/isobar
export ISOBAR_BUILD=${ISOBAR_BUILD:-$SOURCE/build}

say() {
    echo "==> $*" >&2
}

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

have() {
    command -v "$1" >/dev/null
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif have sudo; then
        sudo "$@"
    else
        die "sudo is not installed. Run this as root, then try again: $*"
    fi
}

# install_packages PACKAGE...: installs those of these Debian packages that are missing.
install_packages() {
    if ! have dpkg-query; then
        say "This is not a Debian system, so it needs its own equivalents of: $*"
        return
    fi
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "Installing missing packages: ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    as_root "${apt[@]}" update >&2 || say "Going on with the package index as it is"
    as_root "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# install_lists NAME...: installs what scripts/packages/NAME.txt lists.
install_lists() {
    local name packages=()
    for name; do
        mapfile -t -O "${#packages[@]}" packages \
            < <(grep -Ev '^(#|$)' "$SOURCE/scripts/packages/$name.txt")
    done
    install_packages "${packages[@]}"
}

# build [CMAKE_OPTION...]: builds ISOBAR_BUILD. The tests are built too, unless an option says not.
build() {
    say "Building in $ISOBAR_BUILD"
    CMAKE_GENERATOR=Ninja cmake -S "$SOURCE" -B "$ISOBAR_BUILD" -DISOBAR_TESTS=ON "$@" >/dev/null
    cmake --build "$ISOBAR_BUILD" --parallel "$(nproc)" -- --quiet >&2
}

# cached INSTALLER ARGUMENT...: prints a folder that `INSTALLER FOLDER ARGUMENT...` has filled,
# in this run or an earlier one.
cached() {
    local folder
    folder=$CACHE/$(echo "$*" | sha256sum | cut -c1-16)
    mkdir -p "$CACHE"
    (
        flock 9
        if [[ ! -e $folder/.complete ]]; then
            say "Installing ${*:2} into $folder"
            rm -rf "$folder"
            "$1" "$folder" "${@:2}" >&2 9>&-
            touch "$folder/.complete"
        fi
    ) 9>"$folder.lock"
    echo "$folder"
}

install_conda() {
    have micromamba || die "this needs micromamba, to install from conda-forge: ${*:2}"
    micromamba create --yes --quiet --override-channels -c conda-forge -p "$@"
}

install_npm() {
    have npm || install_packages nodejs npm
    npm install --silent --no-audit --no-fund --prefix "$@"
}

# conda_env PACKAGE...: prints an environment of conda-forge packages. Its programs are in bin/.
conda_env() {
    cached install_conda "$@"
}

# npm_folder PACKAGE...: prints a folder with these npm packages in its node_modules/.
npm_folder() {
    cached install_npm "$@"
}

# Prints an environment whose Python has Polars and DuckDB.
peers_env() {
    conda_env python=3.12 polars python-duckdb
}

# run_pytest ARGUMENT...: Debian's pytest, which says what it skipped and why.
run_pytest() {
    /usr/bin/python3 -m pytest -c "$SOURCE/pyproject.toml" "$@"
}

# Lets node's `require` find Playwright, and sets CHROMIUM to a browser for it.
use_browser() {
    [[ -n ${CHROMIUM-} ]] || have chromium || install_packages chromium
    CHROMIUM=${CHROMIUM:-$(command -v chromium)}
    NODE_PATH=$(npm_folder playwright-core@1)/node_modules
    export CHROMIUM NODE_PATH
}
