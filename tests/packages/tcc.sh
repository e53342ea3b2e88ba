# tcc compiles itself twice, and the two results must be identical.
# This configure cuts a value at its first `=`.
./configure --cc="$(echo "$CC" | tr = " ")" --ar="$AR"
make
triplet="$(uname -m)-linux-gnu"
stage() { $1 -B. -Iinclude -I. -DCONFIG_TRIPLET="\"$triplet\"" tcc.c -ldl -lpthread -o $2; }
stage ./tcc stage2
stage ./stage2 stage3
cmp stage2 stage3
make -k test
