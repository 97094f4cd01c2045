#!/usr/bin/env bats
# The helper header, from C and from CUDA.
load common

STRICT=(-std=c11 -Wall -Wextra -pedantic -Werror -I common)

setup_file() {
    cc "${STRICT[@]}" tests/programs/ranking.c -o "$BATS_FILE_TMPDIR/ranking"
    echo '#include "helper.h"' >"$BATS_FILE_TMPDIR/second.c"
    command -v "$NVCC" >/dev/null || return 0
    build_helpers cuda "$NVCC" -x cu -I common
}

# build_helpers NAME COMPILER...: a program of two files that both include the header.
build_helpers() {
    local out=$BATS_FILE_TMPDIR/$1
    "${@:2}" -c tests/programs/helpers.c -o "$out-1.o"
    "${@:2}" -c "$BATS_FILE_TMPDIR/second.c" -o "$out-2.o"
    "$NVCC" "$out"-[12].o -o "$out" ${LIBRARY:+"$LIBRARY"}
}

build_as_c() {
    need "$NVCC"
    need "$1"
    local toolkit_flags
    read -r -a toolkit_flags <<<"$C_FLAGS"
    build_helpers "$1" "$@" "${STRICT[@]}" "${toolkit_flags[@]}"
}

helpers() {
    need "$NVCC"
    launch "$BATS_FILE_TMPDIR/$1" "${@:2}"
}

rank() {
    run "$BATS_FILE_TMPDIR/ranking" "$@"
}

@test "ranking: cores per SM can outweigh SMs" {
    rank 80,108,1410000,0 86,82,1695000,0
    succeeds '^best 1: 9745920000 17790720000$'
}

@test "ranking: scores do not wrap at 32 bits" {
    rank 75,40,1590000,0 86,20,1700000,0
    succeeds '^best 1: 4070400000 4352000000$'
}

@test "ranking: a prohibited device is skipped, and none may be left" {
    rank 90,132,1980000,1 75,40,1590000,0
    succeeds '^best 1:'
    rank 90,132,1980000,1 75,40,1590000,1
    succeeds '^best -1:'
    rank
    succeeds '^best -1:$'
}

@test "ranking: a tie goes to the lower number" {
    rank 75,40,1590000,0 90,132,1980000,0 90,132,1980000,0
    succeeds '^best 1:'
}

@test "ranking: an unknown architecture is estimated at 128 cores" {
    rank 90,100,1000000,0 250,101,1000000,0
    succeeds '^best 1: 12800000000 12928000000\?$'
}

@test "the header is C11 for gcc, and links from two files without libcuda" {
    build_as_c gcc
    helpers gcc once
    succeeds '^3 calls$'
}

@test "the header is C11 for clang, and links from two files without libcuda" {
    build_as_c clang
    helpers clang once
    succeeds '^3 calls$'
}

@test "CHECK makes its call once and captures no variable" {
    helpers cuda once
    succeeds '^3 calls$'
}

@test "CHECK names a driver-API error, in CUDA and in C" {
    need_gpu
    LIBRARY=-lcuda build_helpers driver "$NVCC" -x cu -I common -DWITH_DRIVER
    LIBRARY=-lcuda build_as_c gcc -DWITH_DRIVER
    for program in driver gcc; do
        helpers "$program" driver
        fails 1 'cuDeviceGet.* returned CUDA_ERROR_INVALID_DEVICE.*usual cause'
    done
}

@test "set-up errors say what to do" {
    helpers cuda error 35
    fails 1 'cudaErrorInsufficientDriver.*install a newer driver'
    helpers cuda error 100
    fails 1 'cudaErrorNoDevice.*nvidia-smi'
    helpers cuda error 209
    fails 1 'cudaErrorNoKernelImageForDevice.*ARCH=native'
}

@test "NaN never passes" {
    helpers cuda nan
    fails 1 'wrong result: NAN is nan, expected 1'
}

@test "blocks_for rounds up without overflow" {
    helpers cuda blocks
    succeeds '^0 1 2 72057594037927936$'
}
