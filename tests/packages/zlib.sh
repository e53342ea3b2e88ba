# for: cross bundled
./configure
make
make test QEMU_RUN="$RUN"
