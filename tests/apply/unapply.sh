# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Part of tests/apply.test: "make unapply".

# round_trip COMMAND...: after the command, it restores the tree, and then has nothing to do.
round_trip() {
	local before

	before=$(state "$tree")
	"$@"
	run unapply
	diff <(echo "$before") <(state "$tree")
	target=unapply refused 'nothing to take back'
}

in_two_steps() { apply SERIES=perf-tools && apply; }

earlier_patches_stay() {
	pre_apply 0001
	round_trip apply
}

# An edit that moves the patched lines is what makes patch(1) leave .orig files.
edits_stay() {
	apply | grep "To go back: make unapply KERNEL=$tree"
	sed -i '1i mine' "$tree/kernel/events/core.c"
	touch "$tree/tools/testing/mine"
	run unapply
	rm "$tree/tools/testing/mine"
	rmdir "$tree/tools/testing"
	sed -i '1{/mine/d}' "$tree/kernel/events/core.c"
	diff <(state "$tree") <(state "$tmp/stock-plain")
}

# edit_in_the_way FILE SED-SCRIPT
edit_in_the_way() {
	in_two_steps
	sed -i "$2" "$tree/$1"
	target=unapply refused "$1"
}

unpacked_anew() {
	apply
	rm -r "$tree/tools/testing"
	cp -a "$tmp/stock-plain/." "$tree"
	apply
}

one_file_anew() {
	apply
	cp "$tmp/stock-plain/tools/perf/unwind.c" "$tree/tools/perf"
	apply
}

in_git() {
	apply
	target=unapply refused 'git reset --keep'
}

unapply_scenarios() {
	scenario 'unapply leaves no trace' plain round_trip apply
	scenario 'unapply after two runs' plain round_trip in_two_steps
	scenario 'unapply after unpacking over a patched tree' plain round_trip unpacked_anew
	scenario 'unapply after one file was restored and patched again' plain round_trip one_file_anew
	scenario 'unapply keeps the patches that were there' plain earlier_patches_stay
	scenario 'unapply keeps other edits' plain edits_stay
	scenario 'unapply with an edited line' plain edit_in_the_way tools/perf/unwind.c s/fixed/mine/
	scenario 'unapply with an edited new file' plain edit_in_the_way tools/testing/new/test.sh '1a mine'
	scenario 'unapply leaves commits to git' git in_git
}
