# Each target installs what it lacks, and says so first.
export PATH := $(PATH):$(CURDIR)/.tools/bin
PYTHON := $(wildcard firmware/*.py hardware/boardtest/*.py)
TYPESCRIPT := $(wildcard providers/*/*.ts providers/builtin/*/*.ts)
JAVASCRIPT := ui/raise/kwin.js ui/gnome/extension/extension.js $(wildcard hardware/boardtest/rp2040/*.mjs)

.PHONY: build install bench run demo test soak fuzz e2e e2e-real e2e-board case-picture e2e-desktops e2e-windows pictures conformance conformance-tools race explore lint package clean

# agentdeck-hook is always built without cgo, so that it starts sooner.
build_e2e = CGO_ENABLED=1 go build -o .tools/e2e/ . && CGO_ENABLED=0 go build -o .tools/e2e/ ./app/agentdeck-hook

# build leaves both programs here, and install puts them in Go's bin folder.
# The window needs cgo. With no display, or no right to install headers, the deck uses the terminal.
build install:
	@if { [ "$$(uname)" != Linux ] || [ -n "$$DISPLAY" ]; } && packaging/setup.sh window; then \
		echo "Building with the window; the first build takes a few minutes."; CGO_ENABLED=1 go $@; \
	else \
		echo "Building without the window."; CGO_ENABLED=0 go $@; \
	fi
	@CGO_ENABLED=0 go $@ ./app/agentdeck-hook

run: build
	@./agentdeck $(ARGS)

demo: build
	@./agentdeck demo $(ARGS)

# The race detector needs cgo; the ci tag then spares Fyne its OpenGL.
# A process namespace keeps the tests away from your own agents, and so do the two variables on a system that gives none.
test:
	@packaging/setup.sh test || true
	@AGENTDECK_SEARCH=off AGENTDECK_TEST_ROOT=self $(if $(RACE),,CGO_ENABLED=0) packaging/alone.sh packaging/test.sh $(if $(RACE),-race -tags ci) -parallel 4 -timeout 20m ./...

# The faults and the soak of make test, at full size. They need Linux.
soak:
	CGO_ENABLED=0 go test -tags e2e -count 1 -timeout 60m -parallel 4 -v ./app -run '^Test(Fault|Soak)' -soak

# FUZZ narrows the run by package or name.
FUZZTIME = 30s
fuzz:
	@git grep -o '^func Fuzz[A-Za-z0-9]*' -- '*_test.go' | grep -e '$(FUZZ)' | while IFS=': ' read -r file _ name; do \
		echo "$$name"; \
		CGO_ENABLED=0 go test "./$${file%/*}" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x || exit; \
	done

e2e:
	@packaging/setup.sh e2e
	@$(MAKE) -s conformance-tools CLIS=claude
	$(build_e2e)
	@AGENTDECK_BIN=$(CURDIR)/.tools/e2e/agentdeck CGO_ENABLED=0 packaging/test.sh -tags e2e -count 1 ./app/e2e
	@AGENTDECK_BIN=$(CURDIR)/.tools/e2e/agentdeck $(real_clis) packaging/test.sh -tags e2e,conformance -count 1 -run FromNewToResume ./app/e2e
	@CGO_ENABLED=0 packaging/test.sh -tags e2e -count 1 -run FaultExhausted ./app
	@CGO_ENABLED=0 packaging/test.sh -tags e2e -count 1 -run ShellFunctions ./app
	@CGO_ENABLED=0 packaging/test.sh -tags e2e -count 1 -run PowerShell ./providers/settings

# The firmware on an emulated RP2040, and the checks of the case. It needs Debian.
e2e-board:
	@packaging/setup.sh board
	AGENTDECK_RP2040=$(CURDIR)/.tools/rp2040 CGO_ENABLED=0 go test -tags e2e -count 1 -timeout 60m -v ./hardware/mirror -run RP2040
	CGO_ENABLED=0 go test -tags e2e -count 1 -v ./hardware/case

case-picture:
	@packaging/setup.sh case-picture
	xvfb-run -a openscad -D 'show="picture"' --imgsize 1600,700 --camera 0,0,8,36,0,-8,245 --colorscheme Tomorrow -o docs/images/case.png hardware/case/case.scad

# Records the README's animation and the manual's picture from the demo.
pictures:
	@packaging/setup.sh pictures
	$(build_e2e)
	AGENTDECK_BIN=$(CURDIR)/.tools/e2e/agentdeck CGO_ENABLED=0 go test -tags e2e,pictures -count 1 -run Pictures ./app/e2e

# CLIS and SCENARIOS narrow the run, RECORD=1 records it, and AGENTDECK_TOOLS names CLIs that are already installed.
# The scenario "slash" is long, and runs only when it is named; COMMANDS narrows it.
# VERSION, such as latest or 2.1.201, is run in place of each CLI's pinned version, from a folder of its own.
real_clis = CGO_ENABLED=0 $(if $(AGENTDECK_TOOLS),,$(if $(VERSION),AGENTDECK_TOOLS='$(CURDIR)/.tools/versions/$(VERSION)'))
any_of = ^($(or $(subst $() ,|,$(strip $1)),.*))
suites = Real|Controls|Turns|Setups|Exits|Places$(if $(SCENARIOS),|Slash,|Launch|LaunchChannel|NewWithAPrompt|Limit|Day|Titles|Answers|Held|HeldInEditor|Delegate|TaskFailures|Grants|Teamwork|Team$(if $(CLIS),,|Fan|Service|Search.*))
# conform runs some suites, so many tests at a time. Those of Failures mostly wait for a CLI's retries.
conform = $(real_clis) go test -tags conformance -count 1 -timeout 240m -parallel $(if $(RECORD),1,$2) -v ./app/conformance \
	-run '^Test($1)$$/$(call any_of,$(CLIS))(-.*)?$$/$(call any_of,$(SCENARIOS))$$/$(call any_of,$(COMMANDS))$$' $(if $(RECORD),-record)
conformance: conformance-tools
	@packaging/setup.sh conformance
	$(real_clis) go test -tags conformance -count 1 ./providers/providertest -skip '^Test(Channel|Script)'
	$(real_clis) go test -tags conformance -count 1 ./providers/providertest -run '^Test(Channel|Script)/$(call any_of,$(CLIS))(-.*)?$$'
	$(call conform,Failures,6)
	$(call conform,$(suites),3)

# Races the controls against dialogs, and held approvals against the terminal and a kill, some minutes for each CLI.
race: conformance-tools
	$(real_clis) go test -tags conformance -count 1 -timeout 180m -v ./app/conformance \
		-run '^TestRace$$/$(call any_of,$(CLIS))(-.*)?$$' $(if $(RECORD),-record)

# A random user on each real CLI. SCRIPT names the actions in place of SEED, and WITHOUT leaves some out.
SEED ?= 0
STEPS ?= 100
explore: conformance-tools
	$(real_clis) go test -tags conformance -count 1 -timeout 0 -parallel 2 -v ./app/conformance \
		-run '^TestExplore$$/$(call any_of,$(CLIS))(-.*)?$$' -seed $(SEED) -steps $(STEPS) -script '$(SCRIPT)' -without '$(WITHOUT)'

# Approvals on the real CLIs, followed through the whole desktop.
e2e-real: conformance-tools
	@packaging/setup.sh e2e
	$(build_e2e)
	@AGENTDECK_BIN=$(CURDIR)/.tools/e2e/agentdeck $(real_clis) packaging/test.sh -tags e2e,conformance -count 1 -run RealCLI ./app/e2e

# Real GNOME Shell and Plasma on Wayland, in a Debian 13 of their own. DESKTOPS narrows the run.
e2e-desktops:
	@providers/providertest/install.sh .tools claude
	@packaging/desktops.sh '$(call any_of,$(DESKTOPS))'

# The Windows build, under Wine. TESTS narrows the run to some of app/e2ewindows.
e2e-windows:
	@packaging/e2e-windows.sh '$(TESTS)'

# The figures of docs/performance.md, in about 20 minutes. ROWS narrows them, and CLIS the row "alert".
bench: $(if $(filter alert,$(or $(ROWS),alert)),conformance-tools)
	@packaging/setup.sh e2e
	$(build_e2e)
	@AGENTDECK_BIN=$(CURDIR)/.tools/e2e/agentdeck $(real_clis) go test -tags e2e,conformance -timeout 60m ./app/e2e -run '^$$' \
		-benchtime 1x -bench 'Figures/$(call any_of,$(ROWS))$$/$(call any_of,$(CLIS))(-.*)?$$'

conformance-tools:
	@$(if $(AGENTDECK_TOOLS),,VERSION='$(VERSION)' providers/providertest/install.sh .tools $(CLIS))

# golangci-lint runs go vet for this system. Its cache holds paths, so one that is shared with another checkout reports that checkout's lines.
lint:
	@packaging/setup.sh lint
	for os in darwin windows; do GOOS=$$os CGO_ENABLED=0 go vet -tags e2e,conformance,pictures ./... || exit; done
	CGO_ENABLED=0 go run ./packaging/typecheck
	GOLANGCI_LINT_CACHE=$(CURDIR)/.tools/golangci-lint-cache CGO_ENABLED=1 .tools/bin/golangci-lint run --build-tags e2e,conformance,pictures
	ruff check --no-cache --config firmware/pyproject.toml $(PYTHON)
	ruff format --no-cache --config firmware/pyproject.toml --diff $(PYTHON)
	mypy --cache-dir .tools/mypy-cache --config-file firmware/pyproject.toml $(PYTHON)
	.tools/typescript/node_modules/.bin/tsc -p providers
	.tools/typescript/node_modules/.bin/biome ci --error-on-warnings --line-width 140 $(TYPESCRIPT) $(JAVASCRIPT)
	shellcheck packaging/*.sh providers/providertest/*.sh hardware/boardtest/rp2040/*.sh .ci/run
	actionlint .github/workflows/*.yml

# Packages go to dist/. KINDS narrows them: see packaging/package.sh.
package:
	@packaging/package.sh $(KINDS)

clean:
	rm -rf agentdeck agentdeck-hook .tools dist
