# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the kernel and perf packages share. package_version needs linux.sh.

export DEBFULLNAME=${DEBFULLNAME:-Local build} DEBEMAIL=${DEBEMAIL:-$(id -un)@$HOSTNAME}
umask 022

# package_version SERIES: that of Debian's source, then "+local" and the time. It sorts after
# Debian's and after any earlier build, and before Debian's next upstream version.
package_version() {
	local dir
	dir=$(stock_dir "$1")
	echo "$(<"$dir/version")+local$(date -u +%Y%m%d%H%M%S)"
}

# programs_in DIR: its 64-bit programs and libraries.
programs_in() { find "$1" -type f -exec grep -laP '^\x7fELF\x02' {} +; }

# libraries_of DIR: the shared libraries that those load.
libraries_of() { programs_in "$1" | xargs -d '\n' ldd | sed -n 's,^\t.* => \(/.*\) (0x.*,\1,p' | sort -u; }

# copy_perf FROM TO: a build of perf, stripped, and for all to read.
copy_perf() {
	cp -dR "$1" "$2"
	chmod -R u=rwX,go=rX "$2"
	programs_in "$2" | xargs -d '\n' strip --strip-unneeded
}

# can_run_packaging DIR: does this machine's Python read the scripts of that source package of Linux?
can_run_packaging() {
	PYTHONPYCACHEPREFIX=$(scratch) /usr/bin/python3 -m compileall -qq "$1"/debian/{bin,lib/python}
}

# recipe_profiles: the build profiles with which docs/install.md builds that source package.
recipe_profiles() { sed -n 's/^dpkg-buildpackage .*-P\([^ ]*\).*/\1/p' "$ROOT/docs/install.md"; }
