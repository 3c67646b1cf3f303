# shellcheck shell=sh
# usage: recipe.sh PACKAGES STEP...
# Runs as root in a sandbox whose system then becomes a project's image.
set -eu
export HOME=/root DEBIAN_FRONTEND=noninteractive

if [ -n "$1" ]; then
    echo "+ apt-get install $1"
    apt-get -qq update --error-on=any
    # shellcheck disable=SC2086 # They are names, between spaces.
    apt-get -qq install --no-install-recommends -o Dpkg::Use-Pty=0 $1
    apt-get clean
    rm -rf /var/lib/apt/lists/*
fi
shift
for step; do
    printf '+ %s\n' "$step"
    sh -ec "$step"
done
# The rest of the disk is of no use to later sandboxes. The workspace may be mounted there.
find /tmp /var/tmp -xdev -mindepth 1 -delete 2>/dev/null || true
