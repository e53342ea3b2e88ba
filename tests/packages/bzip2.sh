# for: bundled
make CC="$CC" AR="$AR" RANLIB="$RANLIB" libbz2.a bzip2 bzip2recover test
