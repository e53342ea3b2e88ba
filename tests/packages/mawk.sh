# for: bundled
./configure
make
make check
