#!/usr/bin/env bash
# Installs the tools for the tests, the linters and the book that this machine lacks: with
# apt for a user who may, or else from conda-forge into $TOOLS, which make puts on its PATH.
set -euo pipefail

debian=() conda=() debian_only=()

# wanted DEBIAN CONDA [TEST...]: the package's two names, with - if only apt's will do,
# and how to tell that it is here, if not by a command of the first name.
wanted() {
    local in_debian=$1 in_conda=$2
    shift 2
    [ $# -gt 0 ] || set -- command -v "$in_debian"
    ! "$@" >/dev/null 2>&1 || return 0
    debian+=("$in_debian")
    if [ "$in_conda" = - ]; then debian_only+=("$in_debian"); else conda+=("$in_conda"); fi
}

for package in git patch gcc pandoc doxygen weasyprint; do
    wanted $package $package
done
wanted bats bats-core
wanted g++ gxx
wanted python3 python
wanted gnuplot-nox gnuplot command -v gnuplot
wanted poppler-utils poppler command -v pdftotext
[ "$(uname)" != Linux ] || wanted bubblewrap bubblewrap command -v bwrap
# conda-forge lacks some linters, and its versions of the others judge differently.
for package in clang clang-format clang-tidy shellcheck mypy; do
    wanted $package -
done
wanted lua-check - command -v luacheck
wanted chromium -
wanted chromium-driver - command -v chromedriver
wanted python3-selenium - /usr/bin/python3 -c 'import selenium'
wanted fonts-sil-charis - fc-list -q 'Charis SIL'
wanted fonts-jetbrains-mono - fc-list -q 'JetBrains Mono'
wanted fonts-dejavu-core - fc-list -q 'DejaVu Sans'

may_use_apt() {
    command -v apt-get >/dev/null || return
    [ "$(id -u)" -ne 0 ] || return 0
    command -v sudo >/dev/null &&
        { sudo -n true 2>/dev/null || [[ " $(id -G -n) " == *" sudo "* ]]; }
}

with_apt() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" -eq 0 ] || as_root=(sudo "${as_root[@]}")
    echo "setup: installing with apt: ${debian[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq --no-install-recommends "${debian[@]}"
}

with_conda() {
    local manager verb=create
    if ! manager=$(command -v micromamba || command -v conda); then
        printf '%s\n' "setup: this needs apt and root, or else micromamba or conda. It would install" \
            "  from Debian:      ${debian[*]}" "  from conda-forge: ${conda[*]}" >&2
        exit 1
    fi
    [ ! -d "$TOOLS/conda-meta" ] || verb=install
    echo "setup: installing from conda-forge into $TOOLS: ${conda[*]}"
    "$manager" $verb --yes --prefix "$TOOLS" --override-channels \
        --channel conda-forge "${conda[@]}"
}

if [ ${#debian[@]} -eq 0 ]; then
    echo "setup: nothing is missing"
elif may_use_apt; then
    with_apt
else
    [ ${#conda[@]} -eq 0 ] || with_conda
    [ ${#debian_only[@]} -eq 0 ] ||
        echo "setup: make test and make book can do without these, which need apt: ${debian_only[*]}"
fi
