# needs: autoconf automake autopoint libtool
[ -f configure ] || autoreconf -fi
./configure --disable-nls
make
make check
