# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

needs=(curl openssl apache2-utils)

drive() {
  local modules=$work/source/debian/tmp/usr/lib/lighttpd
  make_site
  cat >lighttpd.conf <<END
server.document-root = "$PWD/site"
server.bind = "127.0.0.1"
server.port = 8080
server.modules = ("mod_openssl", "mod_rewrite", "mod_deflate", "mod_dirlisting")
mimetype.assign = (".txt" => "text/plain")
deflate.mimetypes = ("text/")
dir-listing.activate = "enable"
url.rewrite-once = ("^/old/(.*)" => "/\$1")
\$SERVER["socket"] == "127.0.0.1:8443" {
  ssl.engine = "enable"
  ssl.pemfile = "$PWD/certificate.pem"
  ssl.privkey = "$PWD/key.pem"
}
END
  "$work/source/debian/lighttpd/usr/sbin/lighttpd" -D -f lighttpd.conf -m "$modules" >&2 &
  try start eventually listening 8443
  try HTTP serves_numbers http://127.0.0.1:8080/numbers.txt
  try "HTTP/2 over TLS" serves_numbers --http2 https://127.0.0.1:8443/numbers.txt
  try "rewrite and deflate" serves_numbers --compressed http://127.0.0.1:8080/old/numbers.txt
  try listing prints numbers get http://127.0.0.1:8080/
  try load prints '^Failed requests: +0$' ab -n 500 -c 10 http://127.0.0.1:8080/numbers.txt
  try "still running" kill -INT $!
}
