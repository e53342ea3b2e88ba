# needs: tcl-dev
./configure --disable-shared --disable-readline
make sqlite3 testfixture
$CC -O2 -I. test/speedtest1.c sqlite3.c -lm -ldl -pthread -o speedtest1
./speedtest1 --verify --size 20
# The suite refuses to run as root.
mkdir -m 777 scratch
cd scratch
[ "$(id -u)" != 0 ] || as_user="setpriv --reuid=65534 --regid=65534 --clear-groups"
for name in select1 main veryquick; do $as_user ../testfixture ../test/$name.test --verbose=0; done
