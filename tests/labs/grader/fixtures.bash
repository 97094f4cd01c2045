# What tests/grading.bats and tests/gradescope.bats share.

# One copy of the kit for a file's tests, so that they leave the real grades and seed alone.
copy_kit() {
    BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR enter_copy
    export KIT=$PWD
}

enter_kit() {
    need python3
    cd "$KIT" || return
    unset MAKEFLAGS MAKELEVEL
    SOLUTION=$KIT/solutions/03-grid-sizing.cu
}

# changed STATEMENTS: the solution, with these first in its function.
changed() {
    printf '#include <%s.h>\n' signal unistd
    STATEMENTS=$1 awk '/if \(height > 0/ { print ENVIRON["STATEMENTS"] } 1' "$SOLUTION"
}

# zip_of ZIP NAME FILE...: any name at all, which a zip program would not allow.
zip_of() {
    python3 - "$@" <<'END'
import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as archive:
    for name, file in zip(sys.argv[2::2], sys.argv[3::2]):
        archive.writestr(name, open(file, "rb").read())
END
}
