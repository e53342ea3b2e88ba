# needs: meson ninja-build
meson setup build -Ddocs=false
meson test -C build --timeout-multiplier 10
