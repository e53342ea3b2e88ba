# needs: autoconf automake libtool libonig-dev flex bison
autoreconf -fi
./configure --disable-docs --disable-valgrind
make
make check TESTS="tests/jqtest tests/onigtest"
