#!/bin/bash
# usage: build.sh OUTPUT
# Writes vmlinux, modules.cpio and root.erofs into OUTPUT. Lines that start with "step: " are
# progress for the user. If OUTPUT/recipe/more.sh exists, it is read, and its `adapt_more` runs.
#
# Cordon runs this as root (or a user namespace's root) in private mount and process namespaces.
# The tree grows on a tmpfs there, so however the build ends, the kernel removes every trace.
set -euo pipefail
shopt -s inherit_errexit
umask 022

readonly suite=trixie host_suite=bookworm kernel_package=linux-image-cloud-amd64
readonly keyring=/usr/share/keyrings/debian-archive-keyring.gpg
recipe=$(dirname "$(realpath "$0")")
output=$(realpath "$1")

step() { echo "step: $*"; }
fail() { echo "$*" >&2 && exit 1; }
entries() { grep -hv '^#' "$recipe/$1" "$recipe/more-$1" 2>/dev/null || true; }
adapt_more() { :; }

# The descriptor keeps the folders in reach even if they lie below the one that is covered.
# mmdebstrap wants a target that every user can reach, which a private home is not.
enter_scratch() {
    exec {folder}<"$output"
    mount -t tmpfs -o mode=755,size=4g cordon-image /mnt
    mkdir /mnt/output /mnt/tmp /mnt/kernel
    mount --no-canonicalize --bind "/proc/self/fd/$folder" /mnt/output
    exec {folder}<&-
    recipe=/mnt/output/${recipe#"$output/"}
    output=/mnt/output
    export TMPDIR=/mnt/tmp
    cd /mnt
}

# Debian's own archives among the host's sources, whichever mirror serves them, for the guest's
# release.
debian_sources() {
    # shellcheck disable=SC2016 # These are apt's variables.
    apt-get "$@" indextargets --format '$(REPO_URI) $(CODENAME)' \
        'Origin: Debian' 'Created-By: Packages' 'Component: main' |
        sed -nE "s/ ($host_suite|$suite)(-updates|-security)?$/ $suite\2/p" |
        grep -v '^cdrom:' | sort -u |
        sed "s|^|deb [signed-by=$keyring] |; s|$| main|" || true
}

find_sources() {
    if [[ ! -e /etc/debian_version ]] || grep -qi '^ID=.\?ubuntu' /etc/os-release; then
        # This system has no mirror of Debian's. With no source, mmdebstrap takes its own default.
        : >sources.list
        return
    fi
    debian_sources >sources.list
    if ! grep -q " $suite main" sources.list; then
        # A source's origin is known only from its lists, which this host has not fetched.
        local own=(-o Dir::State::lists=/mnt/lists -o Dir::Cache=/mnt/tmp -o APT::Sandbox::User=root)
        mkdir -p lists/partial
        apt-get "${own[@]}" -qq update || true
        debian_sources "${own[@]}" >sources.list
    fi
    grep -q " $suite main" sources.list ||
        fail "apt's sources on this machine name no reachable mirror of Debian"
}

# The host's proxy, certificates and passwords apply while building, and are removed afterwards.
write_apt_options() {
    apt-config dump | grep -iE '^Acquire::(https?::|Check-|ForceIPv)' >apt.conf || true
    cat >>apt.conf <<-END
	Acquire::Retries "3";
	APT::Sandbox::User "root";
	Dir::Etc::netrc "/etc/apt/auth.conf";
	Dir::Etc::netrcparts "/etc/apt/auth.conf.d";
	END
}

# The kernel is downloaded with the root's apt, but not installed.
install_root() {
    # shellcheck disable=SC2016 # The hook's shell expands these.
    local fetch_kernel='cd /mnt/kernel && export APT_CONFIG="$MMDEBSTRAP_APT_CONFIG" &&
        apt-get download $(apt-cache depends '$kernel_package' | sed -n "s/^ *Depends: //p")'
    local from=(-)
    [[ -s sources.list ]] || from=()
    mmdebstrap --verbose --mode=unshare --variant=apt --architectures=amd64 \
        --include="$(entries packages.txt | paste -sd,)" \
        --aptopt=/mnt/apt.conf --dpkgopt="$recipe/dpkg.conf" \
        --customize-hook="$fetch_kernel" "$suite" /mnt/root "${from[@]}" <sources.list
}

# The same mirrors without their passwords. Cloud hosts name theirs in a file, which a guest lacks.
guest_sources() {
    local kind options uri rest
    while read -r kind options uri rest; do
        if [[ $uri == mirror+file:* ]]; then
            uri=${uri#mirror+file:}
            uri=$(awk '/^https?:/ { print $1; exit }' "${uri%/}")
        fi
        echo "$kind $options $uri $rest"
    done <sources.list | sed -nE 's|://[^/]*@|://|; \|\] https?://|p'
}

adapt_root() {
    chroot root useradd --uid 1000 --user-group --home-dir /home/agent --shell /bin/bash agent
    # For `cordon ssh`, whose server is the agent's own process and listens nowhere.
    sed -i 's/^agent:[^:]*:/agent::/' root/etc/{passwd,shadow}
    rm -rf root/etc/ssh/ssh_host_* root/etc/systemd/system/{*.wants/,}ssh*
    mkdir -p root/home/agent root/workspace root/opt/agent
    echo LANG=C.UTF-8 >root/etc/default/locale
    echo cordon >root/etc/hostname
    printf '127.0.0.1 localhost cordon\n::1 localhost\n' >root/etc/hosts
    rm -f root/etc/{resolv.conf,machine-id} root/var/lib/dbus/machine-id root/etc/apt/apt.conf.d/*mmdebstrap
    touch root/etc/resolv.conf
    [[ ! -s sources.list ]] || guest_sources >root/etc/apt/sources.list
    # Agents run commands in login shells, which would otherwise forget the sandbox's PATH.
    # shellcheck disable=SC2016 # The guest's shell expands it.
    sed -i 's/^ *PATH="/&${PATH:+$PATH:}/' root/etc/profile
    find root/dev root/run root/tmp root/var/lib/apt/lists -mindepth 1 -delete
    find root/var/log root/var/cache/apt -type f -delete
    # Every file will be root's, so a set-gid bit would grant more than it was meant to.
    find root -type f -perm /6000 ! -path root/usr/bin/sudo -exec chmod ug-s {} +
}

number_at() { od -An -j "$2" -N "$3" -t "u$3" "$1" | tr -d ' '; }

# The offsets are those of the x86 boot protocol. The payload's last four bytes are its size.
unpack_kernel() {
    local image=$1 start length
    start=$((($(number_at "$image" 497 1) + 1) * 512 + $(number_at "$image" 584 4)))
    length=$(($(number_at "$image" 588 4) - 4))
    dd if="$image" bs=1M iflag=skip_bytes,count_bytes skip="$start" count="$length" status=none |
        zstd -qdc >"$output/vmlinux"
    cmp -sn 4 "$output/vmlinux" <(printf '\177ELF') || fail "the kernel did not unpack to an ELF file"
}

# Without its signature and its type information, whose checks take longer than the rest of its
# loading. The signature would say nothing: the host supplies the kernel too.
declare -A added=()
add_module() {
    local name=${1//-/_} pattern=${1//[-_]/[-_]}.ko file plain dependency
    if [[ -v added[$name] ]] || grep -q "/$pattern$" "$modules/modules.builtin"; then
        return
    fi
    file=$(find "$modules" -name "$pattern.xz")
    [[ -f $file ]] || fail "Debian's kernel has no module $name"
    plain=$TMPDIR/$name.ko
    xz -dc "$file" >"$plain"
    for dependency in $(tr '\0' '\n' <"$plain" | sed -n 's/^depends=//p' | tr , ' '); do
        add_module "$dependency"
    done
    added[$name]=1
    objcopy --remove-section=.BTF "$plain" \
        "$(printf 'initrd/modules/%02d-%s.ko' "${#added[@]}" "$name")"
}

pack_modules() {
    local name
    mkdir -p initrd/modules
    for name in $(entries modules.txt); do
        add_module "$name"
    done
    (cd initrd && find modules | sort | cpio --quiet -o -H newc -R 0:0) >"$output/modules.cpio"
}

enter_scratch
step "Looking for Debian's mirror in apt's configuration"
find_sources
write_apt_options
step "Fetching Debian's package lists"
install_root
step "Adding the agent's account and removing traces of this machine"
adapt_root

step "Unpacking the kernel and its modules"
dpkg-deb -x kernel/linux-image-*.deb kernel
modules=$(echo kernel/usr/lib/modules/*)
basename "$modules" >"$output/kernel-release"
unpack_kernel kernel/boot/vmlinuz-*
pack_modules

# shellcheck source=/dev/null
[[ ! -f $recipe/more.sh ]] || source "$recipe/more.sh"
adapt_more

step "Packing the root file system"
mkfs.erofs --quiet --all-root --preserve-mtime -x-1 "$output/root.erofs" root
