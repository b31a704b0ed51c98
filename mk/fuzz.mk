# `make fuzz` runs every target for FUZZ_SECONDS, and `make fuzz-NAME` one. What they learn stays under
# $(BUILD)/fuzz/corpus for the next run, and an input that fails is left as $(BUILD)/fuzz/NAME-crash-*.
FUZZ_SECONDS ?= 30
FUZZ_GOALS := $(patsubst tests/fuzz/seeds/%,fuzz-%,$(wildcard tests/fuzz/seeds/*))

.PHONY: fuzz build-fuzz $(FUZZ_GOALS)

fuzz: $(FUZZ_GOALS)

$(BUILD)/tests/fuzzer: $(call objects,tests/fuzz/*.cpp) $(COMMON)
	$(link) -fsanitize=fuzzer

build-fuzz: FUZZ_SANITIZERS := address,undefined,fuzzer-no-link
build-fuzz:
	+$(call sanitized,fuzz,$(FUZZ_SANITIZERS)) $(BUILD)/fuzz/tests/fuzzer

$(FUZZ_GOALS): fuzz-%: build-fuzz
	@mkdir -p $(BUILD)/fuzz/corpus/$* && cp tests/fuzz/seeds/$* $(BUILD)/fuzz/corpus/$*/seed
	FANFOLD_FUZZ=$* $(BUILD)/fuzz/tests/fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=2000 -timeout=20 \
	  -verbosity=0 -print_funcs=0 -print_final_stats=1 -dict=tests/fuzz/words.dict \
	  -artifact_prefix=$(BUILD)/fuzz/$*- $(BUILD)/fuzz/corpus/$*
