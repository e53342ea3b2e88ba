# for: bundled
make -C programs zstd HAVE_ZLIB=0 HAVE_LZMA=0 HAVE_LZ4=0
make -C tests datagen
cd tests
ZSTD_BIN="$PWD/../programs/zstd" DATAGEN_BIN="$PWD/datagen" sh playTests.sh
