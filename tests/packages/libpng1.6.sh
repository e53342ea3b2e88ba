# zlib is built the same way first, as no foreign or bundled one is installed.
# sources: zlib
# for: cross bundled
cp -a "$SOURCES/zlib/tree" ../zlib
(cd ../zlib && CFLAGS="-O2 -fPIC" ./configure --static && make libz.a)
# The bundled libc makes no shared libraries.
$CC -shared -xc /dev/null -o ../probe.so && static= || static=--disable-shared
./configure $HOST $static --disable-maintainer-mode CPPFLAGS="-I$PWD/../zlib" LDFLAGS="-L$PWD/../zlib"
make
if [ -z "$RUN" ]; then
  make check
else
  # The whole suite would take an hour under qemu.
  make pngtest pngvalid pngunknown
  run="$RUN -E LD_LIBRARY_PATH=.libs"
  [ -f .libs/pngtest ] && bin=.libs || bin=.
  $run $bin/pngtest
  $run $bin/pngvalid --strict --standard --progressive-read --size
  $run $bin/pngunknown --strict default=save pngtest.png
fi
