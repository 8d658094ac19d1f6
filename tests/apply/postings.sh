# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Part of tests/apply.test: trees that can take only some postings of the toy's stable-6.12.

# as_6_12 [FILE SED-SCRIPT]: make the tree a 6.12, with that change.
as_6_12() {
	set_version "$tree" 6 12
	(($# == 0)) || sed -i "$2" "$tree/$1"
	keep
}

# has_words WORD...: of the words that the patches add, the tree has just these.
has_words() { diff <(cat "$tree"/{kernel/events/{core,old}.c,README} | sed -n 's/^[0-9]* //p') <(printf '%s\n' "$@"); }

later_conflict() {
	local out

	as_6_12 kernel/events/old.c s/^18$/eighteen/
	refused 'cannot take patches/stable-6.12/2-leak' ALL=1
	out=$(apply)
	grep 'Applied 4 of 7' <<<"$out"
	grep 'lacks helper' <<<"$out"
	grep -A 1 'Left out: patches/stable-6.12/2-leak, because .*/leak.patch conflicts' <<<"$out" | grep old.c:15
	grep 'Left out: patches/stable-6.12/4-last, which needs 2-leak' <<<"$out"
	has_words fix 'sign(ours)' one two
	commits 6
	[[ $kind != git || -z $(git -C "$tree" status --porcelain) ]]

	apply | grep 'all that it can take'
	sed -i s/eighteen/18/ "$tree/kernel/events/old.c"
	keep
	apply | grep 'Applied 3 of 7'
}

single_conflict() {
	as_6_12 README s/^2$/second/
	apply | grep 'Left out: one patch of patches/stable-6.12/3-singles, because .*/one.patch'
	has_words fix last 'sign(ours)' helper leak two
}

fix_conflict() {
	as_6_12 kernel/events/core.c s/^18$/eighteen/
	refused '1-fix/ibs.patch conflicts'
	refused 'works on an unchanged Linux 6.12.8\.'
	refused 'make try-port'
}

names_cause() {
	as_6_12 kernel/events/core.c s/^18$/eighteen/
	mkdir -p "$tree/include/linux"
	echo perf_sample_save_regs_user >"$tree/include/linux/perf_event.h"
	refused Upgrading
	sed -i 's/$/\r/' "$tree"/{Makefile,kernel/events/core.c}
	refused CRLF
}

# early_number SERIES [SED-SCRIPT]: a 7.3.0, with that change, gets the series.
early_number() {
	cp -a "$toy" "$tree/../toy"
	toy=$tree/../toy
	echo 'until: 7.3.6' >>"$toy/patches/stable-6.12/version"
	sed -i 's/^SUBLEVEL.*/SUBLEVEL = 0/' "$tree/Makefile"
	sed -i "${2:-}" "$tree/kernel/events/old.c"
	apply | grep "takes $1 and perf-tools"
}

links_as_text() {
	cp -a "$toy" "$tree/../toy"
	toy=$tree/../toy
	printf ../kernel/x.patch >"$toy/patches/stable-6.12/1-fix/fix.patch"
	as_6_12
	refused 'should be a symbolic link'
}

# own_wording LINE: the tree's own commit is at that line, where ours conflicts or would apply too.
own_wording() {
	as_6_12 kernel/events/core.c "$1s/\$/ sign(theirs)/"
	apply | grep 'has   ibs (in its own wording)'
	has_words fix last 'sign(theirs)' helper leak one two
	apply | grep 'already has all 7'
}

# nearest VERSION PATCHLEVEL SERIES
nearest() {
	set_version "$tree" "$1" "$2"
	refused "The nearest series is $3\\. "
}

names_nearest() {
	nearest 5 14 stable-6.1
	nearest 6 6 stable-6.1
	nearest 6 8 stable-6.12
	nearest 6 19 kernel
	refused "make try-port KERNEL=$tree"
}

only_prints() {
	local before

	echo mine >>"$tree/kernel/events/core.c"
	before=$(state "$tree")
	"$toy/scripts/series/apply" --diff "$tree" >"$tree.patch"
	diff <(echo "$before") <(state "$tree")
	patch -sd "$tree" -p1 --fuzz=0 <"$tree.patch"
	sed -i '$d' "$tree/kernel/events/core.c"
	is_patched
}

posting_scenarios() {
	local how

	for how in git plain; do
		scenario 'a later posting conflicts' $how later_conflict
		scenario 'the fix conflicts' $how fix_conflict
		scenario 'a mainline commit in other words' $how own_wording 18
	done
	scenario 'a mainline commit in another place' plain own_wording 14
	scenario 'a patch that goes by itself conflicts' plain single_conflict
	scenario 'the refusal names the nearest series' plain names_nearest
	scenario 'a conflict names its likely cause' plain names_cause
	scenario 'an early number on later code' plain early_number kernel
	scenario 'an early number on early code' plain early_number stable-6.12 s/^10$/ten/
	scenario 'a checkout without symbolic links' plain links_as_text
	scenario '--diff prints the change' git only_prints
}
