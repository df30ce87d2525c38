# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

# debian/rules runs the unit tests, but not the regression tests.
run_tests() {
  local test
  awk '/^test_[a-z]+: / { name = $1 } / tests ok$/ { print "PASS", $(NF - 2), name }' ../build.log
  cd debian/build-deb || return
  export TEST_SSH_UNSAFE_PERMISSIONS=1
  try file-tests make file-tests
  # One by one, since the first failure would end them all.
  # shellcheck disable=SC2013 # The list is of words.
  for test in $(sed -n '/^LTESTS=/,/^$/ { /^#/d; s/LTESTS=//; s/\\//p; t; p }' ../../regress/Makefile); do
    logged make t-exec LTESTS="$test" >../../../output && verdict=PASS || verdict=FAIL
    grep -q ^SKIPPED ../../../output || echo "$verdict 1 $test"
  done
}

# As root, sshd confines its unprivileged half by chroot and seccomp.
drive() {
  local server=$work/source/debian/openssh-server/usr
  local client=$work/source/debian/openssh-client/usr/bin
  mkdir -p /run/sshd
  id sshd >&2 || useradd --system sshd
  for key in host user; do "$client/ssh-keygen" -q -t ed25519 -N '' -f $key; done
  "$server/sbin/sshd" -D -f /dev/null -E "$PWD/sshd.log" -h "$PWD/host" -p 2222 \
    -o ListenAddress=127.0.0.1 -o LogLevel=DEBUG3 -o StrictModes=no -o PidFile=none \
    -o AuthorizedKeysFile="$PWD/user.pub" -o 'Subsystem=sftp internal-sftp' \
    -o SshdSessionPath="$server/lib/openssh/sshd-session" \
    -o SshdAuthPath="$server/lib/openssh/sshd-auth" &
  local login=(-F /dev/null -i user -o Port=2222 -o BatchMode=yes
    -o StrictHostKeyChecking=no -o UserKnownHostsFile=known)
  try start eventually listening 2222
  try login prints '^ccfi-builder$' "$client/ssh" "${login[@]}" ccfi-builder@127.0.0.1 id -un
  try "through the sandbox" grep 'attaching seccomp filter' sshd.log
  try copy "$client/scp" -S "$client/ssh" "${login[@]}" ccfi-builder@127.0.0.1:/etc/passwd copied
  try "the copy is whole" cmp copied /etc/passwd
  try "still running" kill $!
}
