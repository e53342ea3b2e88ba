# The test is to run dash's own configure script, and get the same result.
# for: bundled
[ -f configure ] || autoreconf -fi
./configure
make
mv config.h expected.h
CONFIG_SHELL="$PWD/src/dash" src/dash ./configure
cmp config.h expected.h
