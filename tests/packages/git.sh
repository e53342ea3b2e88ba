# sources: zlib
# for: bundled
cp -a "$SOURCES/zlib/tree" ../zlib
(cd ../zlib && ./configure --static --prefix="$PWD/installed" && make install)
make CC="$CC" AR="$AR" ZLIB_PATH="$PWD/../zlib/installed" \
  NO_CURL=1 NO_EXPAT=1 NO_OPENSSL=1 NO_GETTEXT=1 NO_TCLTK=1 NO_PERL=1 NO_PYTHON=1
cd t
for number in 0000 0001 1000 1006 3600 4015 5300 6402 7004; do ./t$number-*.sh; done
