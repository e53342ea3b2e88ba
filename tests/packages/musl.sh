# Lua is linked against the new library, statically and dynamically.
# sources: lua5.4
root="$PWD/../root"
./configure --prefix="$root/usr" --syslibdir="$root/lib"
make install
mkdir lua
tar xf "$SOURCES"/lua5.4/*.orig.tar.gz -C lua --strip-components=1
rm lua/src/luac.c
cp "$WORKLOADS/workload.lua" .
gcc lua/src/*.c -lm -o reference
./reference workload.lua > expected
for linking in -static "-Wl,-dynamic-linker,$root/usr/lib/libc.so"; do
  $CC --target="$(uname -m)-linux-musl" --sysroot="$root" -O2 -DLUA_USE_POSIX lua/src/*.c $linking -o lua/lua
  lua/lua workload.lua | cmp - expected
done
