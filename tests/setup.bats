#!/usr/bin/env bats
# make setup, on made-up machines: the package managers are scripts that echo.
load common

setup() {
    MACHINE=$BATS_TEST_TMPDIR/bin
    mkdir "$MACHINE"
    ln -s "$(command -v bash)" "$(command -v env)" "$MACHINE"
    has_tool uname 'echo Linux'
    for tool in git patch gcc g++ python3; do has_tool $tool; done
}

# has_tool NAME [SCRIPT]
has_tool() {
    printf '#!/bin/sh\n%s\n' "${2:-echo ran $1 \"\$@\"}" >"$MACHINE/$1"
    chmod +x "$MACHINE/$1"
}

# is_user UID GROUPS
is_user() {
    has_tool id "[ \$1 = -u ] && echo $1 || echo $2"
}

set_up() {
    run env PATH="$MACHINE" TOOLS="$BATS_TEST_TMPDIR/tools" tests/setup.sh
}

@test "setup: root gets only what is missing, from apt, and is told first" {
    is_user 0 root
    has_tool apt-get
    has_tool pandoc
    set_up
    succeeds '^setup: installing with apt: .*bats.*ran apt-get install .*doxygen.*bats'
    [[ $output != *pandoc* && $output != *patch* ]]
}

@test "setup: sudo is used only by a user who may" {
    has_tool apt-get
    has_tool micromamba
    has_tool sudo 'echo ran sudo "$@"; [ "$*" != "-n true" ]'
    is_user 1000 'student sudo'
    set_up
    succeeds 'ran sudo .*apt-get install'
    is_user 1000 student
    set_up
    succeeds 'ran micromamba create .*--channel conda-forge .*bats-core.*which need apt: .*chromium'
    [[ $output != *apt-get* ]]
}

@test "setup: conda adds to the tools that it installed before" {
    is_user 1000 student
    has_tool conda
    mkdir -p "$BATS_TEST_TMPDIR/tools/conda-meta"
    set_up
    succeeds "ran conda install .*--prefix $BATS_TEST_TMPDIR/tools "
}

@test "setup: with no way to install, it lists the packages and fails" {
    is_user 1000 student
    has_tool apt-get
    set_up
    has "$status $output" '^1 .*from Debian: .*gnuplot-nox.*from conda-forge: .*bats-core'
}
