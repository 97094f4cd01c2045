#!/usr/bin/env bats
# Set-up faults, on made-up machines: nvcc and nvidia-smi are scripts.
load common

setup() {
    enter_copy
    unset BACKEND NVCC
    mkdir bin
    PATH=$PWD/bin:$PATH
    export NVCC=made-up-nvcc
}

# toolkit VERSION OLDEST NEWEST [WHAT COMPILING SAYS]
toolkit() {
    cat >bin/made-up-nvcc <<END
#!/bin/sh
case \$1 in
--version) echo 'Cuda compilation tools, release $1, V$1.1' ;;
--list-gpu-code) printf 'sm_%s\n' $3 $2 ;;
*) [ -z '${4:-}' ] || { echo '${4:-}'; exit 1; } ;;
esac
END
    chmod +x bin/made-up-nvcc
}

# gpu DRIVER_CUDA CAPABILITY
gpu() {
    cat >bin/nvidia-smi <<END
#!/bin/sh
[ \$# -eq 0 ] && echo '| Driver Version: 1.2   CUDA Version: $1 |' || echo '$2, Made-up Card'
END
    chmod +x bin/nvidia-smi
}

finds() {
    run ! make -s doctor "${@:2}"
    has "$output" "problem: .*$1"
    [ "$(grep -c '^problem' <<<"$output")" -eq 1 ]
}

@test "a machine that fits" {
    toolkit 13.0 75 121
    gpu 13.0 9.0
    run make -s doctor
    succeeds 'toolkit +CUDA 13.0.*GPU +9.0, Made-up Card.*backend +gpu.*all fits'
}

@test "a GPU but no nvcc, in the doctor and in a failed build" {
    gpu 13.0 9.0
    finds 'there is a GPU, but made-up-nvcc was not found.*PATH'
    run ! make lesson00 BACKEND=gpu
    has "$output" 'cure: +install the CUDA Toolkit'
}

@test "a cluster's login node is no fault, and is told how to run" {
    toolkit 13.0 75 121
    printf '#!/bin/sh\nexit 9\n' | tee bin/sbatch >bin/nvidia-smi
    chmod +x bin/*
    run make -s doctor
    succeeds 'srun --gres=gpu:1.*backend +gpu, as made-up-nvcc and Slurm were found'
}

@test "a driver older than the toolkit" {
    toolkit 13.0 75 121
    gpu 12.4 9.0
    finds 'older than the toolkit.*toolkit of CUDA 12'
}

@test "a gcc too new for nvcc, in the doctor and in a failed build" {
    toolkit 12.1 50 90 'error: unsupported GNU version! gcc versions later than 12 are not supported!'
    gpu 12.4 9.0
    finds 'gcc is too new.*-ccbin g\+\+-12'
    run ! make lesson00
    has "$output" 'cure: +install g\+\+-12'
}

@test "a card that the toolkit has dropped, or has yet to know" {
    toolkit 13.0 75 121
    gpu 13.0 6.1
    finds 'has dropped the Made-up Card.*CUDA 12'
    toolkit 12.1 50 90
    gpu 13.0 12.0
    finds 'is newer than CUDA 12.1.*ARCH=compute_90'
}

@test "a compiler too old for the simulator, in the doctor and in a failed build" {
    cat >bin/old-g++ <<'END'
#!/bin/sh
case $1 in
-dumpversion | --version) echo 9.4.0 ;;
*) echo "invalid --param name 'tsan-distinguish-volatile'" >&2 && exit 1 ;;
esac
END
    chmod +x bin/old-g++
    toolkit 13.0 75 121
    gpu 13.0 9.0
    finds 'old-g\+\+ is version 9.4.0.*gcc 11' CXX=old-g++ BACKEND=sim
    run ! make lesson00 CXX=old-g++ BACKEND=sim
    has "$output" 'this compiler is too old'
}

@test "an ARCH that the card cannot run" {
    toolkit 13.0 75 121
    gpu 13.0 8.6
    finds 'ARCH=sm_90 makes programs.*ARCH=sm_86' ARCH=sm_90
}
