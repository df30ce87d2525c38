# shellcheck shell=bash disable=SC2154
# nginx and its OpenSSL, for the script "run".
# SPDX-License-Identifier: GPL-3.0-or-later

# build_openssl VARIANT FLAG...
build_openssl() {
  fetch openssl "openssl-$1"
  cd "openssl-$1" || return
  ./Configure CC="ccfi-gcc ${*:2}" CFLAGS='-O2 -g1' enable-ec_nistp_64_gcc_128 no-docs
  make build_generated
  make -j"$(nproc)" libssl.so
}

# build_nginx VARIANT FLAG...
build_nginx() {
  local openssl=$PWD/openssl-$1
  fetch nginx "nginx-$1"
  cd "nginx-$1" || return
  ./configure --prefix=. --with-cc="ccfi-gcc ${*:2}" --with-cc-opt="-O2 -I$openssl/include" \
    --with-ld-opt="-L$openssl -Wl,-rpath,$openssl" --with-http_ssl_module \
    --without-http_{rewrite,gzip}_module
  make -j"$(nproc)"
}

prepare_site() {
  rm -rf site
  mkdir site
  cd site || return
  local request=(openssl req -x509 -nodes -subj /CN=localhost)
  "${request[@]}" -newkey rsa:2048 -keyout rsa.key -out rsa.crt
  "${request[@]}" -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout ecdsa.key -out ecdsa.crt
  echo page >page.html
  cp "$users/nginx.conf" .
  local compile=(ccfi-gcc -O2 -I"$top/testsuite/include")
  "${compile[@]}" "$users/nginx.c" -lssl -lcrypto -o client
  "${compile[@]}" "$users/nginx-sender.c" -shared -fPIC -o sender.so
}

# scan_nginx VARIANT [LAUNCHER]
scan_nginx() {
  cd site || return
  "${@:2}" ./client "../nginx-$1/objs/nginx" -p . -c nginx.conf -e stderr -g "user $(id -un) $(id -gn);" |
    tee found
}

nginx_scan_finds_all() {
  scan_nginx control
  diff found <(values_in "$users/nginx.c")
}

nginx_scan_finds_none() {
  scan_nginx listed "${with_keys[@]}"
  [[ $(<found) == none ]]
}

openssl_tests() {
  cd openssl-listed || return
  make -j"$(nproc)"
  make test HARNESS_JOBS="$(nproc)" | tee results
  grep -x 'Result: PASS' results
}

check_nginx() {
  check "OpenSSL builds" build_openssl control
  check "OpenSSL builds with its list" build_openssl listed "$list=$top/lists/openssl.ignore"
  check "nginx builds" build_nginx control
  check "nginx builds with its list" build_nginx listed "$list=$top/lists/nginx.ignore"
  check "nginx has a site" prepare_site
  check "the scan finds each of nginx's values in the control" nginx_scan_finds_all
  check_with_keys "the scan finds none of them with the lists" nginx_scan_finds_none
  check "OpenSSL's own tests pass with its list" openssl_tests
}
