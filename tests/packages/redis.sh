# Debian's patches need system copies of the bundled libraries, so this builds the upstream archive.
mkdir upstream
tar xf "$ORIGINAL"/*.orig.tar.gz -C upstream --strip-components=1
cd upstream
make MALLOC=libc CC="$CC"
src/redis-server --port 0 --unixsocket socket --save "" &
trap "kill $!" EXIT
ask() { src/redis-cli -s socket "$@"; }
for attempt in $(seq 50); do ask ping && break || sleep 0.2; done
ask set greeting hello
[ "$(ask get greeting)" = hello ]
[ "$(ask eval 'return redis.call("incrbyfloat", "n", 2.5e3)' 0)" = 2500 ]
src/redis-benchmark -s socket -n 2000 -q
ask save
src/redis-check-rdb dump.rdb
