#!/usr/bin/env bash
# Packs the kit. Usage: pack.sh handout|dist OUTPUT.tar.gz [FOLDER OF OTHER LABS]
set -euo pipefail
kind=$1 output=$2 labs=${3:-.}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
kit=$stage/warp-by-warp
mkdir -p "$kit" "$(dirname "$output")"

# Named parts only, so that work/, with the grading seed, and anything else that lies in
# this folder stay here.
parts=(Makefile README.md CHANGELOG.md .ci .clang-format .clang-tidy .gitattributes .gitignore
    .shellcheckrc book common lessons tests)
[ ! -d solutions ] || parts+=(solutions)
tar -c -f - --exclude hello --exclude '*.dSYM' --exclude __pycache__ --exclude '*~' \
    --exclude '*.orig' --exclude '*.swp' "${parts[@]}" | tar -x -f - -C "$kit"

# add_lab NAME: takes the place of our lab of that number, in the same chapter.
add_lab() {
    local number=${1%%-*} name=$1 lesson
    for lesson in "$kit/lessons/$number"-*/; do
        [ ! -d "$lesson" ] || name=$(basename "$lesson")
    done
    rm -rf "$kit/tests/labs/$number"-* "$kit/solutions/$number"-*
    mkdir -p "$kit/lessons/$name" "$kit/solutions"
    cp "$labs/lessons/$1/lab.cu" "$kit/lessons/$name/"
    cp "$labs/solutions/$1.cu" "$kit/solutions/$name.cu"
    cp -R "$labs/tests/labs/$1" "$kit/tests/labs/$name"
}
if [ "$labs" != . ]; then
    for starter in "$labs"/lessons/*/lab.cu; do
        add_lab "$(basename "$(dirname "$starter")")"
    done
fi

if [ "$kind" = handout ]; then
    rm -rf "$kit"/solutions "$kit"/tests/labs/grader "$kit"/tests/{grading,gradescope,handout}.bats
    # Of a checker, only what builds it; of a lesson, nothing that is left of a solution.
    find "$kit"/tests/labs/[0-9]* -mindepth 1 -maxdepth 1 \
        ! -name checks.c ! -name drive.cu ! -name self-check.cu ! -name '*.h' -exec rm -rf {} +
    find "$kit/lessons" -type f \( -name '*.patch' -o -name '*solution*' \) -delete
fi

# Unpacked over an older copy, files may be dated before what was built from that copy.
# This goes into the names of the build folders, so that all is built afresh.
release=$(cd "$kit" && find . -type f -exec cksum {} + | sort | cksum)
echo "$release" >"$kit/.release"
tar -c -z -f "$stage/packed" -C "$stage" warp-by-warp
mv "$stage/packed" "$output"
echo "packed $output"
