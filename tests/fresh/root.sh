#!/bin/bash
# A fresh Debian in a scratch folder, and ways into it. Source it after installers/setup.sh.

# usage: make_root SUITE
# It has this machine's mirrors and certificates, an ordinary account `dev` that may use sudo, and
# nothing of Cordon's.
make_root() {
    ((EUID == 0)) || fail "this needs root, to make a system in a folder"
    if [[ -n ${CORDON_ROOT-} ]]; then
        root=$CORDON_ROOT
    else
        root=$(mktemp -d /var/tmp/cordon-root.XXXXXX)
        trap 'rm -rf --one-file-system "$root"' EXIT
    fi
    [[ ! -e $root/home/dev ]] || return 0
    step "Making a fresh Debian $1 in $root"
    mkdir -p "$root" && chmod 755 "$root"
    # shellcheck disable=SC2016 # These are apt's variables, and the hooks' own.
    apt-get indextargets --format 'deb $(REPO_URI) $(CODENAME) main' \
        'Origin: Debian' 'Created-By: Packages' 'Component: main' |
        sed -E "s/ [a-z]+((-updates|-security)? main)$/ $1\1/" | sort -u |
        mmdebstrap --quiet --variant=apt --include=ca-certificates,mount,passwd,sudo \
            --dpkgopt=force-unsafe-io --aptopt=<(apt-config dump | grep -iE '^Acquire::(https?::|Check-)') \
            --customize-hook='chroot "$1" useradd --create-home --shell /bin/bash dev' \
            --customize-hook='echo "dev ALL=(ALL) NOPASSWD: ALL" >"$1/etc/sudoers.d/dev"' "$1" "$root" -
    printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
    chmod +x "$root/usr/sbin/policy-rc.d"
    cp /etc/hosts /etc/resolv.conf "$root/etc"
    cp -r /usr/local/share/ca-certificates "$root/usr/local/share"
    inside update-ca-certificates >/dev/null
    inside apt-get -qq update
}

# usage: inside COMMAND...
# As root. A chroot would forbid user namespaces. Whatever it starts ends with it.
inside() {
    # shellcheck disable=SC2016 # The inner shell expands them.
    env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive \
        unshare --mount --pid --ipc --cgroup --fork --kill-child bash -ec '
            mount --bind "$1" "$1"; cd "$1"; shift
            mount -t proc proc proc; mount --rbind /dev dev; mount -t sysfs -o ro sysfs sys
            mount -t tmpfs -o mode=755 tmpfs run
            pivot_root . mnt; hash -r; umount --lazy /mnt
            "$@" & wait $!' inside "$root" "$@"
}

# usage: as_dev SCRIPT
as_dev() { inside runuser --login dev --command "set -e; $1"; }

# The last commit, as /srv/cordon.git.
publish_source() {
    rm -rf "$root/srv/cordon.git"
    # shellcheck disable=SC2154 # From setup.sh.
    git clone --quiet --bare --no-local "$checkout" "$root/srv/cordon.git"
    inside chown -R dev: /srv/cordon.git
    inside apt-get -qq install -y --no-install-recommends git >/dev/null
}
