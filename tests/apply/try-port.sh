# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Part of tests/apply.test: "make try-port", with tests/apply/toy-lab for the builds and the guests.

# verdict STATUS PATTERN: it ends so on a 6.2, and leaves the tree as it is.
verdict() {
	local before

	set_version "$tree" 6 2
	before=$(state "$tree")
	PROFILE='skylake zen4' capture "$toy/scripts/series/try-port" "$tree"
	echo "$OUTPUT"
	((STATUS == $1))
	grep -E "$2" <<<"$OUTPUT"
	diff <(echo "$before") <(state "$tree")
}

port_works() {
	WRONG_BEFORE='skylake zen4' verdict 0 'Verdict: patches/stable-6.12 fixes Linux 6.2.8'
	grep 'stable-6.1/fix.patch conflicts' <<<"$OUTPUT"
	eval "$(grep '^  make apply' <<<"$OUTPUT") -sC '$toy'"
	has_words fix last 'sign(ours)' helper leak one two
}

fixes_nothing() { WRONG_BEFORE=skylake WRONG_AFTER=skylake verdict 2 'applies .* but fixes nothing'; }
fixes_half() { WRONG_BEFORE='skylake zen4' WRONG_AFTER=zen4 verdict 2 'does not fix the marked rows'; }
does_not_build() { BREAKS=after verdict 1 'applies .* but does not build'; }
too_few_samples() { SAMPLES=10 verdict 1 'no verdict'; }

no_port() {
	sed -i 's/^[0-9]/x&/' "$tree/kernel/events/core.c"
	verdict 1 'every series conflicts'
	target=try-port refused 'does not patch a kernel' SERIES=perf-tools
	target=try-port refused "unknown profile 'none'" PROFILE=none
}

other_error() {
	rm "$tree/README"
	mkdir "$tree/README"
	SERIES=stable-6.12 verdict 1 'cannot copy'
	! grep 'by hand' <<<"$OUTPUT"
}

# Linux's own rules ignore the .gitignore files that the series changes.
copy_takes_patch() {
	touch "$tree/Kbuild"
	echo '.*' >"$tree/.gitignore"
	echo old >"$tree/tools/.gitignore"
	printf '%s\n' '--- a/tools/.gitignore' '+++ b/tools/.gitignore' '@@ -1 +1 @@' -old +new >"$tree.patch"
	CACHE=$tree.cache "$toy/scripts/build/source-id" --patch "$tree.patch" "$tree"
}

try_port_scenarios() {
	local command

	for command in scripts/build/{kernel,perf} demo/chains; do
		cp "$ROOT/tests/apply/toy-lab" "$toy/$command"
	done
	scenario 'try-port finds a series that works' plain port_works
	scenario 'try-port: it applies and fixes nothing' git fixes_nothing
	scenario 'try-port: it fixes only PEBS' plain fixes_half
	scenario 'try-port: the tree was right' plain verdict 0 'right as it is'
	scenario 'try-port: it does not build' plain does_not_build
	scenario 'try-port: too few samples' plain too_few_samples
	scenario 'try-port: nothing applies' plain no_port
	scenario 'try-port: an error is no conflict' plain other_error
	scenario "try-port: the tree's copy has its .gitignore files" plain copy_takes_patch
}
