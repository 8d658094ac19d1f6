# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A toy kernel and toy series for tests/apply.test, and ways to compare trees.

commit_all() { git init -q "$1" && git -C "$1" add -Af && git -C "$1" commit -qm "${2:-Import}"; }

# set_version DIR VERSION PATCHLEVEL
set_version() { sed -i -e "s/^VERSION.*/VERSION = $2/" -e "s/^PATCHLEVEL.*/PATCHLEVEL = $3/" "$1/Makefile"; }

# listing DIR: names, kinds, execute bits and contents, without what git and "make apply" keep.
listing() (
	cd "$1" || exit
	find . -regex './.\(git\|precise-applied\)' -prune -o -printf '%p %y\n' -type f -perm -100 -printf '%p runs\n' | sort
	find . -regex './.\(git\|precise-applied\)' -prune -o -type f -exec sha256sum {} + | sort
)

# state DIR: the listing, and what those two know.
state() {
	listing "$1"
	[[ ! -e $1/.precise-applied ]] || listing "$1/.precise-applied"
	[[ ! -e $1/.git ]] || (cd "$1" && git rev-parse HEAD && git status && git ls-files -s)
}

# make_toys DIR: stock-plain, stock-git and patched kernels, a checkout "toy" whose patches
# change, rewrite, add and remove, and a "tripwire" directory for PATH.
make_toys() (
	cd "$1" || exit
	mkdir -p stock-plain/{kernel/events,tools/perf} toy/patches/stable-6.{1,12} tripwire
	cp -a "$ROOT"/{Makefile,scripts,lab,demo} toy
	for tool in git mv; do ln -s "$ROOT/tests/apply/tripwire" tripwire/$tool; done

	printf 'VERSION = 7\nPATCHLEVEL = 3\nSUBLEVEL = 8\nEXTRAVERSION =\n' >stock-plain/Makefile
	seq 20 | tee stock-plain/{README,kernel/events/{core,old}.c} >stock-plain/tools/perf/unwind.c
	cp -a stock-plain stock-git
	commit_all stock-git
	cp -a stock-git patched

	cd patched || exit
	sed -i '10a small fix' kernel/events/core.c
	commit_all . 'Fix it'
	sed -i 's/small fix/rework/' kernel/events/core.c
	commit_all . 'Rework it'
	mkdir -p tools/testing/new
	echo true >tools/testing/new/test.sh
	chmod +x tools/testing/new/test.sh
	rm kernel/events/old.c
	commit_all . 'Test it'
	git format-patch -3 -o ../toy/patches/kernel | sed 's|.*/||' >../series
	mv ../series ../toy/patches/kernel
	sed -i '10s/$/ fixed/' tools/perf/unwind.c
	commit_all . 'Fix the tool'
	git format-patch -1 -o ../toy/patches/perf-tools | sed 's|.*/||' >../series
	mv ../series ../toy/patches/perf-tools

	cd ../toy/patches || exit
	describe kernel kernel 7.3
	describe perf-tools perf 7.3
	for base in 6.1 6.12; do describe "stable-$base" backport "$base"; done
	letter | tee {kernel,perf-tools}/cover-letter.txt >/dev/null
	make_backport "$1"
)

# describe DIR KIND BASE
describe() { printf 'kind: %s\nbase: %s\nrelease: %s.8-1\n' "$2" "$3" "$3" >"$1/version"; }

# letter [TRAILER]
letter() { printf 'Subject\n\nText.\n\n%s\n' "${1:-}"; }

# backport_patch POSTING/NAME FILE LINE TEXT [CHANGELOG]: a patch of stable-6.12 that adds to a line.
backport_patch() {
	sed -i "$3s/\$/ $4/" "$2"
	commit_all . "${1#*/}"$'\n\n'"${5:-}"
	mkdir -p "../toy/patches/stable-6.12/${1%/*}"
	git format-patch -1 --stdout >"../toy/patches/stable-6.12/$1.patch"
	echo "$1.patch" >>../toy/patches/stable-6.12/series
}

# make_backport DIR: the toy's stable-6.12 has postings, and stable-6.1 applies nowhere.
make_backport() {
	local series=$1/toy/patches/stable-6.12

	cp -a "$1/stock-git" "$1/backported"
	cd "$1/backported" || exit
	backport_patch 1-fix/fix kernel/events/core.c 2 fix
	backport_patch 1-fix/ibs kernel/events/core.c 18 'sign(ours)' '[ Upstream commit 0123456789abcdef0123 ]'
	backport_patch 2-leak/helper kernel/events/old.c 2 helper
	backport_patch 2-leak/leak kernel/events/old.c 18 leak
	backport_patch 3-singles/one README 2 one
	backport_patch 3-singles/two README 18 two
	backport_patch 4-last/last kernel/events/core.c 10 last
	letter | tee "$series"/{1-fix,../stable-6.1}/cover-letter.txt >/dev/null
	letter 'Needs: 1-fix' >"$series/2-leak/cover-letter.txt"
	letter 'Send: one-by-one' >"$series/3-singles/cover-letter.txt"
	letter 'Needs: 2-leak' >"$series/4-last/cover-letter.txt"
	printf '0123456789ab\tkernel/events/core.c\t sign\\(\n' >>"$1/toy/scripts/signs"

	sed 's/^-2$/-two/' "$series/1-fix/fix.patch" >"$series/../stable-6.1/fix.patch"
	echo fix.patch >"$series/../stable-6.1/series"
}
