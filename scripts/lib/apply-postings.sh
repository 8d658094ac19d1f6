# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The part of scripts/series/apply that decides what a tree can take. A posting goes in whole or
# not at all, and only after those that it needs. Call find_missing first.

. "$ROOT/scripts/lib/postings.sh"

TAKEN=()	# the patches that were committed
LEFT_OUT=()	# for each posting that was not, its name and the reason

is_missing() { [[ " ${MISSING[*]} " == *" $1 "* ]]; }

# take_patches ASIDE PATCH...: commit all that are missing, or else none and set CONFLICT.
# shellcheck disable=SC2154 # The caller sets version.
take_patches() {
	local start patch log new=()

	start=$(<"$1/git/HEAD") CONFLICT=''
	for patch in "${@:2}"; do
		is_missing "$patch" || continue
		if ! log=$(am_patch "$1" "$patch"); then
			CONFLICT="${patch#"$ROOT"/} conflicts with this Linux $version:"$'\n'$log
			rewind_aside "$1" "$start"
			return
		fi
		new+=("$patch")
	done
	TAKEN+=("${new[@]}")
}

# take_series ASIDE SERIES: commit what can be. If its first posting cannot, take nothing and set FIRST_CONFLICT.
take_series() {
	local posting need patches patch threads thread name
	local -A incomplete

	read_postings "$2"
	FIRST_CONFLICT=''
	for posting in "${POSTINGS[@]}"; do
		name=$(posting_path "$2" "$posting")
		mapfile -t patches <<<"${PATCHES[$posting]}"
		for patch in "${patches[@]}" ''; do ! is_missing "$patch" || break; done
		[[ -n $patch ]] || continue

		for need in ${NEEDS[$posting]}; do
			[[ -n ${incomplete[$need]:-} ]] || continue
			LEFT_OUT+=("$name, which needs $need") incomplete[$posting]=1
			continue 2
		done

		threads=("${PATCHES[$posting]}")
		if [[ ${SEND[$posting]} == one-by-one ]]; then
			threads=("${patches[@]}") name="one patch of $name"
		fi
		for thread in "${threads[@]}"; do
			mapfile -t patches <<<"$thread"
			take_patches "$1" "${patches[@]}"
			[[ -n $CONFLICT ]] || continue
			if [[ $posting == "${POSTINGS[0]}" ]]; then
				LEFT_OUT+=("patches/$2, because $CONFLICT") FIRST_CONFLICT=$CONFLICT
				return
			fi
			LEFT_OUT+=("$name, because $CONFLICT") incomplete[$posting]=1
		done
	done
}
