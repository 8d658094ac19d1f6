# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The one way in which patches are applied: "git am" in an aside, which is a directory with a HEAD,
# an index and files of its own, on the objects and settings of some repository.

# open_aside ASIDE GIT-DIR COMMIT. Git writes only the files that patches touch, to ASIDE/files.
open_aside() {
	mkdir -p "$1"/{git,files}
	echo "$2" >"$1/git/commondir"
	echo "$3" >"$1/git/HEAD"
	in_aside "$1" read-tree HEAD
}

in_aside() {
	git -C "$1/files" --git-dir="$1/git" --work-tree=. -c core.hooksPath=/dev/null \
	    -c core.sparseCheckout=false -c core.splitIndex=false -c core.fsmonitor=false \
	    -c core.autocrlf=false -c gc.auto=0 -c maintenance.auto=false "${@:2}"
}

# read_patch ASIDE PATCH: write it as a mail to ASIDE/mail, and its change alone to ASIDE/diff.
read_patch() {
	[[ -f $2 ]] || die "no such patch: $2"
	sed 's/\r$//' "$2" >"$1/mail"
	in_aside "$1" mailinfo "$1/body" "$1/diff" <"$1/mail" >"$1/info"
	grep -q '^Email: .' "$1/info" ||
		printf '%s\n' 'From: unknown <unknown@unknown>' 'Date: Mon, 17 Sep 2001 00:00:00 +0000' \
			"Subject: ${2##*/}" '' --- | cat - "$1/diff" >"$1/mail"
}

# upstream_commit PATCH: the mainline commit that it is a backport of, if any.
upstream_commit() { sed -nE '/^---/q; s/^\[ Upstream commit ([0-9a-f]{12}).*/\1/p' "$1"; }

# sign_of PATCH: "FILE PATTERN" from scripts/signs. Fails if it has none.
sign_of() {
	local name key sign

	name=$(upstream_commit "$1")
	while read -r key sign; do
		[[ ${name:-${1##*/}} != *"$key"* ]] || { echo "$sign" && return; }
	done < <(clean_lines "$ROOT/scripts/signs")
	return 1
}

# shows_sign ASIDE PATCH: does its index show that patch's sign?
shows_sign() {
	local file pattern

	read -r file pattern < <(sign_of "$2") && in_aside "$1" grep --cached -qE -e "$pattern" -- "$file"
}

# find_missing ASIDE PATCH...: set MISSING to the patches that its HEAD lacks, and REWORDED[PATCH]
# for each that it has in other words. A later patch may rewrite an earlier one's
# lines, so they are peeled off a copy of the index, the last first.
# shellcheck disable=SC2034
find_missing() {
	local i patch others=()
	local -x GIT_INDEX_FILE=$1/peeled

	cp "$1/git/index" "$1/peeled"
	for ((i = $#; i > 1; i--)); do
		read_patch "$1" "${!i}"
		in_aside "$1" apply --cached --reverse "$1/diff" 2>/dev/null || others=("${!i}" "${others[@]}")
	done
	MISSING=()
	declare -gA REWORDED=()
	for patch in "${others[@]}"; do
		if shows_sign "$1" "$patch"; then REWORDED[$patch]=1; else MISSING+=("$patch"); fi
	done
}

# am_patch ASIDE PATCH [OPTION]...: commit it. If that fails, print git's reasons.
am_patch() {
	local log

	read_patch "$1" "$2"
	log=$(in_aside "$1" am -q --no-3way --whitespace=nowarn "${@:3}" "$1/mail" 2>&1) && return
	sed -nE 's/^(error|fatal): /  /p; s/^Patch (is empty|format)/  &/p' <<<"$log"
	return 1
}

# rewind_aside ASIDE COMMIT: go back to it after am_patch has failed.
rewind_aside() {
	rm -rf "$1/git/rebase-apply"
	in_aside "$1" read-tree -m -u HEAD "$2"
	echo "$2" >"$1/git/HEAD"
}

# own_git COMMAND...: run it with a git that no configuration of the user's reaches.
own_git() { GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_COMMITTER_NAME=unknown GIT_COMMITTER_EMAIL='' "$@"; }
