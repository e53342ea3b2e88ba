# Debian's patches break the CMake build, so this builds the upstream archive.
# needs: cmake
mkdir upstream
tar xf "$ORIGINAL"/*.orig.tar.gz -C upstream --strip-components=1
cmake -S upstream/expat -B build -DCMAKE_BUILD_TYPE=Release -DEXPAT_BUILD_DOCS=OFF
make -C build all test
