# shellcheck shell=bash
# The browser image: Debian's Chromium, where Playwright looks for its own. Cordon has put npm's
# packages into the recipe's folder.

adapt_more() {
    step "Setting up Playwright"
    # At the top, Node finds it from every folder, for import and for require.
    # shellcheck disable=SC2154 # build.sh sets it.
    cp -r "$recipe/node_modules" root/node_modules
    chmod -R a+rX root/node_modules
    ln -s /node_modules/playwright/cli.js root/usr/local/bin/playwright

    local name place
    for name in chromium chromium-headless-shell; do
        place=$(PLAYWRIGHT_BROWSERS_PATH=/opt/playwright chroot root node -p '
            require("playwright-core/lib/coreBundle").registry.registry
                .findExecutable(process.argv[1]).executablePath()' "$name")
        mkdir -p "root${place%/*}"
        ln -s "/usr/bin/$name" "root$place"
    done
    [[ -d root/opt/playwright ]] || fail "this Playwright does not say where it looks for Chromium"

    # The full browser calls its maker, and each call is a prompt. These stop most.
    echo 'CHROMIUM_FLAGS="$CHROMIUM_FLAGS --disable-background-networking --disable-quic' \
        '--disable-component-update --disable-sync --no-pings --no-first-run"' \
        >root/etc/chromium.d/cordon
    rm -f root/etc/chromium.d/{apikeys,extensions}
}
