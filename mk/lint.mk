LINT_PACKAGES := git clang clang-format clang-tidy shellcheck mypy flake8
TRACKED = $(shell git ls-files $(foreach pattern,$(1),'$(pattern)'))
TIDY_GOALS := $(addprefix lint-tidy/,$(sort $(dir $(wildcard common/*/*.cpp tools/*.cpp tests/*/*.cpp))))
LINT_GOALS := lint-format lint-shell lint-python lint-layers $(TIDY_GOALS)

.PHONY: lint lint-deps $(LINT_GOALS)

lint: $(LINT_GOALS)

lint-deps:
	scripts/install-packages $(LINT_PACKAGES)

lint-format:
	@clang-format --dry-run -Werror $(call TRACKED,*.cpp *.h)

lint-shell:
	@{ git ls-files '*.bats' '*.bash' '*.sh'; git grep -lE '^#!.*[/ ](ba)?sh$$' -- ':!*.md' ':!man'; } | sort -u | \
	  xargs shellcheck -x -P SCRIPTDIR

lint-python:
	@flake8 --max-line-length 110 $(call TRACKED,*.py)
	@for folder in $(sort $(dir $(call TRACKED,*.py))); do \
	  mypy --strict --cache-dir $(BUILD)/mypy --scripts-are-modules $$folder*.py || exit; done

lint-layers:
	scripts/check-layers $(LAYERS)

$(TIDY_GOALS): lint-tidy/%:
	@scripts/batches $(wildcard $**.cpp) -- $(PROJECT_FLAGS) | { while read -r first others; do \
	  clang-tidy --quiet $$first -- $(PROJECT_FLAGS) $$others || status=1; done; exit $${status:-0}; }
