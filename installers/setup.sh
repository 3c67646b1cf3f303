#!/bin/bash
# The steps that installers/quickstart, tests/run and tests/lint share. Source it; each step can
# be run again, and does nothing if its work is done.

checkout=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
readonly checkout
PATH=$PATH:/usr/sbin:/sbin

step() { printf '\n==> %s\n' "$*" >&2; }
say() { printf '%s\n' "$*" >&2; }
fail() {
    say "${0##*/}: $*"
    exit 1
}

# System call 444 is landlock_create_ruleset. With flag 1 it only reports a version.
landlock_version() { perl -e 'print syscall(444, 0, 0, 1)'; }

system_field() { sed -n "s/^$1=//p" /etc/os-release 2>/dev/null | tr -d "\"'\r" || true; }

# As packages.txt names it. Empty for any other.
system_name() {
    case $(system_field ID)-$(system_field VERSION_ID) in
    debian-12) echo debian12 ;;
    debian-13) echo debian13 ;;
    ubuntu-24.04) echo ubuntu ;;
    fedora-*) echo fedora ;;
    esac
}

require_supported_system() {
    local name remedy='Nothing was installed or built.'
    if [[ -z $(system_name) ]]; then
        name=$(system_field PRETTY_NAME)
        fail "Cordon needs Debian 12 or 13, Ubuntu 24.04 or Fedora, and this is" \
            "${name:-$(uname -s)}. $remedy"
    fi
    [[ $(uname -m) == x86_64 ]] ||
        fail "Cordon needs an x86-64 processor, and this is $(uname -m). $remedy"
    [[ $(system_name) == fedora || $(dpkg --print-architecture) == amd64 ]] ||
        fail "Cordon needs a 64-bit system (amd64), and this is $(dpkg --print-architecture). $remedy"
    (($(landlock_version) >= 2)) ||
        fail "Cordon needs Landlock as of Linux 5.19, which this kernel lacks or has switched" \
            "off. The distribution's own kernel has it. $remedy"
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        fail "this step needs root, and there is no sudo. Run this as root, then start again:" \
            $'\n   ' "$@"
    fi
}

# usage: needed_packages PART...
needed_packages() {
    local name others other part='' system
    system=$(system_name)
    while read -r name others; do
        case $name in
        '' | '#'*) ;;
        '['*']') part=${name//[][]/} part=${part%.*} ;;
        *)
            for other in $others; do
                [[ $other != "$system="* ]] || name=${other#*=}
            done
            [[ " $* " != *" $part "* || -z $name ]] || echo "${name//,/$'\n'}"
            ;;
        esac
    done < <(tr -d '\r' <"$checkout/installers/packages.txt")
}

# usage: missing_packages PART...
missing_packages() {
    local name installed
    if [[ $(system_name) == fedora ]]; then
        installed=$(rpm --query --all --queryformat '[installed %{PROVIDENAME}\n]')
    else
        # shellcheck disable=SC2016 # These are dpkg's variables.
        installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n')
    fi
    for name in $(needed_packages "$@"); do
        # The system's npm would conflict with a Node from elsewhere, which brings its own.
        [[ $name == npm ]] && command -v npm >/dev/null && continue
        grep -qxF "installed $name" <<<"$installed" || echo "$name"
    done
}

# usage: install_packages PART...
install_packages() {
    local missing
    step "Checking packages"
    mapfile -t missing < <(missing_packages "$@")
    if ((${#missing[@]} == 0)); then
        say "All are installed."
        return
    fi
    say "Installing, as root: ${missing[*]}"
    if [[ $(system_name) == fedora ]]; then
        as_root dnf install --assumeyes --setopt=install_weak_deps=False "${missing[@]}"
        return
    fi
    # Another vendor's broken source fails the update, but not the install.
    as_root sh -c "apt-get update; DEBIAN_FRONTEND=noninteractive apt-get install -y \
--no-install-recommends --no-remove -o DPkg::Lock::Timeout=300 ${missing[*]}"
}

# An ordinary user builds the image in a user namespace. Debian gives each new account the id
# ranges for that, so only accounts that were made in another way lack them.
ensure_id_ranges() {
    local user=$1 kind first
    for kind in uid gid; do
        grep -qsE "^($user|$(id -u "$user")):" "/etc/sub$kind" && continue
        as_root touch "/etc/sub$kind"
        first=$(awk -F: -v end=100000 '$2 + $3 > end { end = $2 + $3 }
            END { printf "%.0f", end }' "/etc/sub$kind")
        say "Giving $user a range in /etc/sub$kind, as root."
        as_root usermod "--add-sub${kind}s" "$first-$((first + 65535))" "$user"
    done
}

# Debian's QEMU driver for libvirt does not start for root without this account. It otherwise comes
# with the system's libvirt service, which Cordon does not use.
ensure_libvirt_account() {
    [[ $(system_name) != fedora ]] || return 0
    getent passwd libvirt-qemu >/dev/null && return
    say "Adding the system account libvirt-qemu, which libvirt needs when root uses it."
    useradd --system --user-group --no-create-home --home-dir /var/lib/libvirt \
        --shell /usr/sbin/nologin libvirt-qemu
}

# Ubuntu lets only a program with a profile use a user namespace, which building an image needs.
# usage: allow_user_namespaces FOLDER-OF-CORDOND
allow_user_namespaces() {
    local wanted profile
    [[ $(sysctl --values kernel.apparmor_restrict_unprivileged_userns 2>/dev/null) == 1 ]] || return 0
    [[ $1 != *[][{}\"*?^@\\\|\&]* ]] || fail "AppArmor cannot name the folder $1; move the checkout"
    profile=cordon-$(sha256sum <<<"$1" | cut -c-8)
    wanted=$(sed "s|@PROFILE@|$profile|; s|@PROGRAMS@|$1|" "$checkout/installers/system/apparmor.in")
    [[ $(cat "/etc/apparmor.d/$profile" 2>/dev/null) != "$wanted" ]] || return 0
    step "Letting $1/cordond use user namespaces, in /etc/apparmor.d/$profile"
    # shellcheck disable=SC2016 # The inner shell expands them.
    as_root sh -c 'printf "%s\n" "$1" >"$2" && apparmor_parser --replace "$2"' sh "$wanted" \
        "/etc/apparmor.d/$profile"
}

# usage: prepare_system PART...
prepare_system() {
    require_supported_system
    install_packages "$@"
    if ((EUID == 0)); then
        ensure_libvirt_account
    else
        ensure_id_ranges "$(id -un)"
    fi
}

# usage: build PRESET TARGET...
build() {
    step "Building Cordon in build/$1"
    local options=()
    # Compilers that CI does not run have warnings of their own.
    [[ $(system_name) == debian* ]] || options=(-DCORDON_WERROR=OFF)
    (cd "$checkout" && cmake --preset "$1" --log-level=WARNING "${options[@]}" &&
        cmake --build --preset "$1" --parallel "$(nproc)" --target "${@:2}")
}
