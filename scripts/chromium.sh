# Sourced by ./check, which sets $venv. Gets the browser that the page's tests drive.

# Prints the path of a Chromium: the one named by PERFECTPLAY_CHROMIUM, one on the PATH, or
# Playwright's own. The headless shell comes first, since it takes half the time.
find_chromium() {
    local name
    for name in "${PERFECTPLAY_CHROMIUM:-chromium-headless-shell}" chromium{,-browser} google-chrome; do
        if command -v "$name"; then return; fi
    done
    name=$("$venv/bin/python" -c '
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    print(playwright.chromium.executable_path)' 2>/dev/null)
    [[ -x $name ]] && echo "$name"
}

# Installs Chromium, with apt where that needs no password or else with Playwright, and prints
# its path.
install_chromium() {
    echo "Installing Chromium for the page's tests (needed once)..." >&2
    if [[ $EUID == 0 ]] && command -v apt-get >/dev/null; then
        local package
        apt-get update -qq >&2 || true
        for package in chromium-headless-shell chromium; do
            DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "$package" >&2 &&
                find_chromium && return
        done
    fi
    "$venv/bin/python" -m playwright install --no-shell chromium >&2 && find_chromium
}

# Says that the page goes untested, which in CI is a failure.
no_chromium() {
    cat >&2 <<'END'

********************************************************************************
  THE PAGE IS NOT TESTED: Chromium is not on the PATH and could not be installed.
  Install it, or set PERFECTPLAY_CHROMIUM to the path of Chromium or Chrome.
********************************************************************************

END
    [[ -z ${CI:-} ]]
}
