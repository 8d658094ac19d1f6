# SPDX-License-Identifier: GPL-2.0
# Every target calls a script, which does its own set-up. "make help" lists them.

.DEFAULT_GOAL := help
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory --no-builtin-rules --always-make

# Scripts get these through the environment as they were typed, "$" and all.
VARIABLES := SERIES KERNEL CONFIG PROFILE SKID SEED CPUS TREE CMD ADD CACHE LINUX PREFIX DESTDIR
$(foreach v,$(VARIABLES),$(eval override $v := $$(value $v))$(eval export $v))
# Tests set SERIES for themselves. This is the one that the user is after.
export MAKE_SERIES := $(or $(SERIES),kernel)

##@ If you profile

check-host: ## Is this machine affected? Needs only a C compiler
	@host/check; [ $$? -le 2 ]

perf: ## Build the patched perf, and no kernel, and print its path
	@dir=$$(scripts/build/perf --flavour full patched) && echo "$$dir/bin/perf"

install-perf: ## Install that perf under PREFIX
	@scripts/build/install-perf

perf-deb: ## That perf as a Debian package, to install beside Debian's
	@SERIES=perf-tools packaging/deb

perf-tarball: ## That perf with its libraries, to unpack anywhere on another machine
	@packaging/perf-tarball

perf install-perf perf-deb perf-tarball: MAKE_SERIES := perf-tools

demo: ## Call graphs on the stock and the patched kernel: tables and a flame graph
	@demo/run

run: ## A shell, or CMD='...', in a guest with perf (ADD=path copies a file in)
	@lab/shell

##@ If you build kernels

apply: ## Apply the right series to your own tree, or as much as it takes (KERNEL=dir)
	@scripts/series/apply

unapply: ## Take that back in an unpacked tree (KERNEL=dir)
	@scripts/series/unapply

try-port: ## Try the nearest series on a copy of any other tree, and judge it in the lab (KERNEL=dir)
	@scripts/series/try-port

deb: ## Build Debian packages of the patched kernel and perf (SERIES, CONFIG)
	@packaging/deb

deb-source: ## Add the series to Debian's own source package, for you to build (KERNEL=dir)
	@packaging/deb-source

##@ If you work on the patches

tree: ## A git work tree with the series applied
	@scripts/series/tree

export: ## Write the work tree's commits back to patches/ (MOVE=COMMIT:POSTING)
	@scripts/series/export

check-series: ## Each patch applies, builds alone, adds no warning and passes checkpatch
	@scripts/series/check

mail: ## Write the series as numbered mails with their recipients; sends nothing
	@scripts/series/mail

update: ## Move each series to Debian's newest release of its base, if it applies there
	@scripts/series/update

clean: ## Empty the cache, but for downloads and work trees
	@scripts/clean

##@ Tests

test: ## The tests (TESTS='name ...' picks some of tests/*.test)
	@tests/run

selftest: ## The kernel selftests in one guest (KERNEL, SERIES, CONFIG, PROFILE, SKID)
	@tests/selftests/run

lint: ## shellcheck and checkpatch on the project's own code
	@scripts/lint

##@ Slow tests

test-matrix: ## The selftests, stock and patched, on every profile at three skids and on i386
	@tests/selftests/matrix --full

test-parts: ## The first postings alone, and the series without its RFCs
	@tests/selftests/parts

test-debian: ## The demo and the selftests on the patched kernel with Debian's own config
	@tests/selftests/debian

test-releases: ## Apply, build and boot each supported release (SERIES, RELEASE; QUICK=1 only applies)
	@tests/releases

mutate: ## Break the series on purpose, and see its own tests catch each break
	@tests/mutants/run

coverage: ## The changed kernel lines that the selftests never run (KERNEL, PROFILE, CONFIG)
	@tests/coverage/run

stress: ## Random events on a debug kernel, every record checked (ROUNDS=n for each profile)
	@tests/stress/run

compare: ## The same random events on stock and patched: nothing else may differ
	@tests/stress/compare

upstream-tests: ## The tree's own selftests and perf tests, stock beside patched
	@tests/upstream/run

damage: ## Feed damaged samples and binaries to perf under ASan and UBSan (SEED, ROUNDS)
	@tests/damage/run

check-deb: ## Install the packages in a scratch root, then boot and run them (SERIES)
	@packaging/check-deb

check-deb-source: ## The same for Debian's own source package, beside Debian's kernel (SERIES)
	@packaging/check-deb-source

check-rpm: ## The same for the kernel's RPM (SERIES)
	@packaging/check-rpm

check-tarball: ## Run perf's tarball as a plain user, in a scratch root without its libraries
	@packaging/check-tarball

check-quilt: ## Push each series onto Debian's linux source package (SERIES)
	@packaging/check-quilt

##@ Benchmarks

bench: bench-kernel bench-perf ## What the patches cost, stock beside patched: the next two

bench-kernel: ## Kernel instructions, PMIs and NMI stack for each kind of sample (KERNEL, PROFILE)
	@bench/kernel/run

bench-perf: ## perf's CPU time and memory, and how many of its chains are whole and right (WORKLOADS)
	@bench/perf
	@bench/chains/run

bench-entry: ## Samples that lose their user registers to kernel entry and exit
	@bench/entry-window

help:
	@awk -F ':.*## ' '/^##@ / { printf "%s%s\n", n++ ? "\n" : "", substr($$0, 5) } \
		/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' Makefile
	@printf '\nVariables\n'
	@printf '  %-8s %s\n' \
		SERIES '$(notdir $(wildcard patches/*))' \
		LINUX 'a kernel tarball or tree, to use in place of the source from Debian' \
		PREFIX 'where install-perf puts perf (~/.local)' \
		KERNEL 'stock, patched, tree, debian, a source directory or a kernel image' \
		CONFIG '$(notdir $(wildcard lab/configs/*)), or a file' \
		PROFILE '$(notdir $(wildcard lab/profiles/*))' \
		SKID 'instructions from an overflow to its interrupt: N or MIN-MAX' \
		SEED 'the seed of the skid and of random tests' \
		CPUS 'CPUs in the guest' \
		TREE 'the work tree (CACHE/trees/SERIES)' \
		CACHE 'sources and builds (~/.cache/precise-stack)' \
		JOBS 'parallel jobs (one for each CPU)'
