./configure --enable-jit
make
make check
