# needs: autoconf automake libtool
autoreconf -fi
./configure
make
make check
