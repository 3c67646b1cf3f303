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

    local place
    for place in $(PLAYWRIGHT_BROWSERS_PATH=/opt/playwright chroot root node -e '
        const {registry} = require("playwright-core/lib/coreBundle").registry;
        for (const name of ["chromium", "chromium-headless-shell"])
            console.log(registry.findExecutable(name).executablePath())'); do
        mkdir -p "root${place%/*}"
        ln -s /usr/bin/chromium "root$place"
    done
    [[ -d root/opt/playwright ]] || fail "this Playwright does not say where it looks for Chromium"

    # Left to itself, Chromium calls its maker, and each call would be a prompt. Two of
    # them cannot be switched off, only sent nowhere.
    echo 'CHROMIUM_FLAGS="$CHROMIUM_FLAGS --disable-background-networking --disable-quic' \
        '--disable-component-update --disable-sync --no-pings --no-first-run' \
        '--component-updater=url-source=http://localhost:9/ --gaia-url=http://localhost:9/"' \
        >root/etc/chromium.d/cordon
    rm -f root/etc/chromium.d/{apikeys,extensions}
}
