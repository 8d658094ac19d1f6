# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What patches/ holds: each series' version file and its list of patches.

# series_field SERIES kind|base|release|checksum: a field of its version file.
series_field() {
	[[ -n $1 && $1 != */* && -f $ROOT/patches/$1/series ]] ||
		die "unknown series '$1' (there are: $(names_in patches))"
	clean_lines "$ROOT/patches/$1/version" | sed -n "s/^$2:[[:space:]]*//p" | grep . ||
		die "patches/$1/version has no line '$2: ...'"
}

# series_option SERIES also|until|tests: a field that it may lack.
series_option() { clean_lines "$ROOT/patches/$1/version" | sed -n "s/^$2:[[:space:]]*//p"; }

# series_kind SERIES: kernel, perf or backport.
series_kind() { series_field "$1" kind; }

# series_base SERIES: the Linux version that it is for, such as 6.12.
series_base() { series_field "$1" base; }

# series_with FIELD VALUE: the series that have that value, one a line.
series_with() {
	local name
	for name in $(names_in patches); do
		[[ $(series_field "$name" "$1") != "$2" ]] || echo "$name"
	done
}

# bases: the Linux versions that there are series for, newest first.
bases() {
	local name
	for name in $(names_in patches); do series_base "$name"; done | sort -urV
}

# series_for VERSION: the series for a release such as 6.12.95 or 7.3.0-rc1, one a line. The first
# releases of a version can be more like the one before, whose series then says "until: RELEASE".
series_for() {
	local name until base sublevel

	[[ $1 =~ ^([0-9]+\.[0-9]+)\.?([0-9]*) ]] || return 0
	base=${BASH_REMATCH[1]} sublevel=$((10#${BASH_REMATCH[2]:-0}))
	for name in $(names_in patches); do
		until=$(series_option "$name" until)
		if [[ ${until%.*} == "$base" ]] && ((sublevel <= ${until##*.})); then
			echo "$name"
			# Only the kernel's series is replaced.
			comm -12 <(series_with base "$base") <(series_with kind perf)
			return
		fi
	done
	series_with base "$base"
}

# series_releases SERIES: Debian's releases that it supports, the one that builds use first.
series_releases() {
	series_field "$1" release
	series_option "$1" also | xargs -r printf '%s\n'
}

# quick_series: those whose source "make test" unpacks, one a line.
quick_series() {
	local name
	for name in $(names_in patches); do
		[[ $(series_option "$name" tests) == slow && $name != "${SERIES:-}" ]] || echo "$name"
	done
}

# kernel_series: $SERIES if it patches a kernel, or else the main series.
kernel_series() {
	local kind
	kind=$(series_kind "${SERIES:-kernel}")
	if [[ $kind == perf ]]; then echo kernel; else echo "${SERIES:-kernel}"; fi
}

# need_kernel_series: kernel_series, but fail for a $SERIES that patches none.
need_kernel_series() {
	local name
	name=$(kernel_series)
	[[ $name == "${SERIES:-kernel}" ]] || die "SERIES=$SERIES does not patch a kernel"
	echo "$name"
}

# series_names SERIES: the entries of its series file: PATCH or POSTING/PATCH.
series_names() {
	local name
	local -A seen
	series_base "$1" >/dev/null
	clean_lines "$ROOT/patches/$1/series" | while IFS= read -r name; do
		name=${name#./}
		[[ $name != /* && /$name/ != */../* ]] ||
			die "patches/$1/series lists '$name', which is outside patches/$1"
		[[ $name != */*/* ]] || die "patches/$1/series lists '$name', which is more than one folder deep"
		[[ -z ${seen[$name]:-} ]] || die "patches/$1/series lists '$name' twice"
		seen[$name]=1
		echo "$name"
	done
}

# series_patches SERIES: the path of each patch, in order. It can be a link to that of another series.
series_patches() {
	local name start
	series_names "$1" | while IFS= read -r name; do
		[[ -f $ROOT/patches/$1/$name ]] || die "patches/$1/series lists '$name', which is not there"
		read -rn 3 start <"$ROOT/patches/$1/$name" || :
		[[ $start != ../ ]] ||
			die "patches/$1/$name should be a symbolic link: clone again, with 'git -c core.symlinks=true clone'"
		echo "$ROOT/patches/$1/$name"
	done
}
