# Debian's patches change the layout of an installation, so this builds the upstream archive.
# needs: zlib1g-dev libffi-dev
mkdir upstream
tar xf "$ORIGINAL"/*.orig.tar.?z -C upstream --strip-components=1
cd upstream
./configure --without-ensurepip
make
./python -m test test_grammar test_builtin test_long test_float test_complex test_math test_cmath test_dict test_set test_list \
  test_unicode test_bytes test_re test_struct test_array test_json test_generators test_exceptions test_descr test_gc test_hashlib \
  test_zlib test_ctypes test_pyexpat test_fractions test_thread
