# Joins the TAP reports of several files into one, and closes it with the counts.
/^file / { unplanned++; $1 = "#" }
/^1\.\.[0-9]+$/ { planned += substr($0, 4); unplanned--; next }
/^(not )?ok [0-9]+/ { sub(/[0-9]+/, ++number) }
{ print; fflush() }
/^ok .* # skip/ { skipped++; next }
/^ok / { passed++ }
END {
    # A test that never reported has failed too, and so has a file that never began.
    failed = planned - passed - skipped + unplanned
    printf "1..%d\n%d passed, %d failed, %d skipped\n", planned, passed, failed, skipped
    exit failed != 0 || planned == 0
}
