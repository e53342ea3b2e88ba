# needs: tcl-dev
# With this patch of Debian, a test that expects the usual page size fails.
patch -R -p1 < debian/patches/31-increase_SQLITE_MAX_DEFAULT_PAGE_SIZE_to_32k.patch
./configure --disable-shared --disable-readline
make sqlite3 testfixture
$CC -O2 -I. test/speedtest1.c sqlite3.c -lm -ldl -pthread -o speedtest1
./speedtest1 --verify --size 20
# The suite refuses to run as root.
mkdir -m 777 scratch
cd scratch
[ "$(id -u)" != 0 ] || as_user="setpriv --reuid=65534 --regid=65534 --clear-groups"
for name in select1 main veryquick; do $as_user ../testfixture ../test/$name.test --verbose=0; done
