# Picks the names of CUDA's own features out of gcc's and clang's errors.
/poisoned/ { /include\//! s/.*/__CUDA_ARCH__/p; }
# An installed toolkit's headers may be found, and then fail. Ours are no sign of a gap.
/from .*sim\/include\//d
s/^.*from .*include\/((cu|thrust|cooperative|mma)[A-Za-z0-9_.\/]*):[0-9]+[,:]$/\1/p
/error: .*(not declared|not been declared|undeclared|unknown type|not name a type|no member|No such file|not found|undefined template)/ {
    s/; did you mean.*//
    s/.*has no member named/ /
    s/ in '.*//
    s/^.*error: //
    s/^(.*[' ])?((cu(da|blas|rand|fft|dnn|b\/|[A-Z])|CU|__[a-z]|atomic|thrust|cooperative_groups|tex|surf|half|mma|nv)[A-Za-z0-9_.\/]*)[':].*/\2/p
}
