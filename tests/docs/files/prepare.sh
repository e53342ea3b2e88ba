# Makes the inputs that the documents take for granted. $1 is the checkout.
cp -R "$1/examples" examples
cp examples/hello.c .
rcc -c start.s main.c util.c
rcc-ar rc liby.a start.o
mkdir -p MacOSX.sdk/usr/lib vendor/Vendor.framework
cp "$1/libc-stub/darwin/libSystem.tbd" MacOSX.sdk/usr/lib
rcc -arch arm64 -dynamiclib util.c -o vendor/Vendor.framework/Vendor
