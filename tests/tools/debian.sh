# For scripts to source.

# Installs those of the named Debian packages that are missing. Elsewhere it does nothing.
need() {
    command -v apt-get >/dev/null || return 0
    missing=
    for package; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing:$missing" >&2
    as_root=
    [ "$(id -u)" -eq 0 ] || as_root=sudo
    # One unreachable list is no reason to stop: the install says if a package is not to be had.
    $as_root apt-get -qq update >&2 || true
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install --no-install-recommends $missing >/dev/null
}
