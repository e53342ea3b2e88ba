# needs: cmake ninja-build
cmake -G Ninja -B build
ninja -C build
USE_VALGRIND=0 ninja -C build test
