# needs: autoconf automake autopoint pkg-config
# for: bundled
autoreconf -fi
./configure --disable-nls --without-guile
make
# This one fails with gcc too.
rm tests/scripts/misc/fopen-fail
cd tests
perl -I. run_make_tests.pl -make ../make
