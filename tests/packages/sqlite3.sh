# needs: tcl-dev
./configure --disable-shared --disable-readline
make sqlite3 testfixture
$CC -O2 -I. test/speedtest1.c sqlite3.c -lm -ldl -pthread -o speedtest1
./speedtest1 --verify --size 20
for name in select1 main veryquick; do ./testfixture test/$name.test; done
