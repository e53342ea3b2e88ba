make -C lib
export LD_LIBRARY_PATH="$PWD/lib" LIBRARY_PATH="$PWD/lib"
make -C programs lz4
make -C tests test-lz4-basic test-lz4-frame-concatenation test-fuzzer test-frametest FUZZER_TIME=-T3s
