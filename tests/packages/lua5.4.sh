# Debian's patches need libtool, so this builds the upstream archive, with gcc's build as the reference.
# for: bundled
mkdir ours reference
tar xf "$ORIGINAL"/*.orig.tar.gz -C ours --strip-components=1
tar xf "$ORIGINAL"/*.orig.tar.gz -C reference --strip-components=1
make -C ours linux CC="$CC" AR="$AR rcu" RANLIB="$RANLIB"
make -C reference linux MYCFLAGS=-O0
cp "$WORKLOADS/workload.lua" .
reference/src/lua workload.lua > expected
ours/src/lua workload.lua | cmp - expected
