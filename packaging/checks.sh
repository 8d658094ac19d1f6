# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the checks of packages share. Source this after base.sh.

. "$ROOT/lab/options.sh"

# in_scratch_root DIR SCRIPT PACKAGE,... [SUITE]: run the script in a new Debian root with those packages,
# and with DIR/packages as /packages. What it leaves in /kept comes back in DIR/kept.
# The root is of this machine's release or that of SUITE, from the mirrors that this machine uses.
# shellcheck disable=SC2016 # mmdebstrap and apt expand these.
in_scratch_root() {
	local own suite

	own=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
	suite=${4:-$own}
	need_space 1000 "${TMPDIR:-/tmp}" TMPDIR
	cd "$1" || return
	mkdir kept
	apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
		awk -v own="$own" -v suite="$suite" -v release="${suite%-*}" '$2 ~ /^cdrom/ || seen[$1]++ { next }
			$1 == own { print "deb", $2, release, "main" }
			$1 == own && suite ~ /-backports$/ { print "deb", $2, suite, "main" }
			$1 == own "-security" && release != "unstable" { print "deb", $2, release "-security main" }' >sources.list
	apt-config dump | grep -i '^Acquire::.*proxy' >apt.conf || :
	cp "$2" scratch-root
	mmdebstrap --variant=apt --include="$3" --aptopt="$1/apt.conf" \
		--customize-hook='copy-in packages scratch-root /' \
		--customize-hook='chroot "$1" /scratch-root' \
		--customize-hook='sync-out /kept kept' "${suite%-*}" /dev/null "$1/sources.list"
}

# check_fixed IMAGE RELEASE PROFILE: it boots as that release, and host/check calls it fixed.
check_fixed() {
	local dir

	dir=$(scratch)
	"$ROOT/host/check" --output "$dir/check-host"
	step "Booting $2 on $3" "$ROOT/lab/run" --kernel "$1" --profile "$3" --out "$dir" --add "$dir/check-host" \
		-- sh -c 'uname -r >/out/release; check-host | tee /out/report'
	[[ $(<"$dir/release") == "$2" ]] || die "the guest ran $(<"$dir/release"), not $2"
	grep -qx 'Verdict: *fixed' "$dir/report" || die "host/check says:"$'\n'"$(<"$dir/report")"
	echo "ok: $2 boots, and host/check says fixed ($(sed -n 's/^Torn: *//p' "$dir/report" | paste -sd ,) torn, emulated $3)"
}
