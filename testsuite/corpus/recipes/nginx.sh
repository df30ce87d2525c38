# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

needs=(curl openssl apache2-utils)

# The tarball has no tests.
configure_nginx() {
  cat >nginx.conf <<END
load_module modules/ngx_stream_module.so;
load_module modules/ngx_http_xslt_filter_module.so;
worker_processes 2;
pid nginx.pid;
error_log error.log notice;
events {}
stream { server { listen 127.0.0.1:8081; proxy_pass 127.0.0.1:8080; } }
http {
  access_log access.log;
  client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
  scgi_temp_path scgi; uwsgi_temp_path uwsgi;
  limit_req_zone \$binary_remote_addr zone=requests:1m rate=1r/m;
  limit_conn_zone \$binary_remote_addr zone=connections:1m;
  proxy_cache_path cache keys_zone=cache:1m;
  map \$arg_n \$parity { ~[02468]\$ even; default odd; }
  upstream itself { zone itself 64k; least_conn; server 127.0.0.1:8080; keepalive 4; }
  server {
    listen 127.0.0.1:8080;
    listen 127.0.0.1:8443 ssl;
    http2 on;
    ssl_certificate certificate.pem; ssl_certificate_key key.pem;
    ssl_session_cache shared:sessions:1m;
    root site;
    gzip on; gzip_types text/plain;
    limit_conn connections 100;
    location /generation { return 200 "$1\n"; }
    location /script { set \$word "is \$parity"; if (\$arg_n) { return 200 "\$arg_n \$word\n"; } }
    location /old { rewrite ^/old/(.*)\$ /\$1 last; }
    location /list/ { alias site/; autoindex on; }
    location /threads/ { alias site/; aio threads; }
    location /limited/ { alias site/; limit_req zone=requests; }
    location /proxy/ {
      proxy_pass http://itself/; proxy_cache cache; proxy_cache_valid 1h;
      add_header Cache \$upstream_cache_status;
    }
  }
}
END
}

drive() {
  local http=http://127.0.0.1:8080 https=https://127.0.0.1:8443 round
  local nginx=("$work/source/debian/nginx/usr/sbin/nginx" -p "$PWD" -c nginx.conf)
  ln -s "$work/source/debian/build-bin/objs" modules
  make_site
  touch site/{c,a,b}.txt
  configure_nginx first
  try start "${nginx[@]}"
  try "limit_req admits one" serves_numbers $http/limited/numbers.txt
  for round in first second; do
    try "$round: configuration" eventually prints $round get $http/generation
    try "$round: HTTP" serves_numbers $http/numbers.txt
    try "$round: HTTPS" serves_numbers --http1.1 $https/numbers.txt
    try "$round: HTTP/2" serves_numbers --http2 $https/numbers.txt
    try "$round: gzip" serves_numbers --compressed $http/numbers.txt
    try "$round: rewrite" serves_numbers $http/old/numbers.txt
    try "$round: thread pool" serves_numbers $http/threads/numbers.txt
    try "$round: stream module" serves_numbers http://127.0.0.1:8081/numbers.txt
    try "$round: proxy" serves_numbers $http/proxy/numbers.txt
    try "$round: cache" prints '^Cache: HIT' get --head $http/proxy/numbers.txt
    try "$round: script" prints '^42 is even$' get "$http/script?n=42"
    try "$round: index" prints 'b\.txt' get $http/list/
    try "$round: limit_req refuses" prints ' 503 ' get --head $http/limited/numbers.txt
    try "$round: load" prints '^Failed requests: +0$' ab -n 500 -c 10 $https/generation
    configure_nginx second
    try "$round: reload" "${nginx[@]}" -s reload
  done
  try quit "${nginx[@]}" -s quit
  try "it has gone" eventually test ! -e nginx.pid
  try "no worker died" test -z "$(grep 'exited on signal' error.log)"
}
