BENCH_DATA ?= $(BUILD)/bench
PEERS ?= $(BUILD)/peers
PEER_PACKAGES := polars duckdb-cli tsv-utils xsv qsv miller
GENERATE := $(BUILD)/tests/generate
BENCH_PROGRAMS := $(patsubst tests/bench/%.cpp,$(BUILD)/tests/%,$(wildcard tests/bench/*.cpp))
DEMO_JOB := csvfilter 'AGEP >= 18 && PINCP > 1000' \
  -c SERIALNO,DIVISION,PUMA,REGION,ST,ADJINC,AGEP,MAR,SCHL,SEX,HISP,PINCP,RAC1P psam_pus?.csv
DEMO_FILES := $(foreach letter,a b c d,$(BUILD)/demo/psam_pus$(letter).csv)
# A make that was given -j shares its jobs with the one it starts. Otherwise that one takes every processor.
IN_PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: demo bench bench-peers

# Linked like the tools, so that the floor of a short run is a floor.
$(BENCH_PROGRAMS): $(BUILD)/tests/%: $(BUILD)/obj/tests/bench/%.o
	$(link)

test-programs: $(GENERATE)

$(BUILD)/demo/psam_pus%.csv: $(GENERATE)
	@mkdir -p $(@D)
	$(GENERATE) census 20000 $$((0x$*)) > $@

demo: | $(filter deps,$(MAKECMDGOALS))
	$(MAKE) $(IN_PARALLEL) all $(DEMO_FILES)
	@printf '\n$$ %s\n' "cd $(BUILD)/demo" "$(DEMO_JOB) > adults.csv"
	@cd $(BUILD)/demo && ../bin/$(DEMO_JOB) > adults.csv && head -n 6 adults.csv && wc -l adults.csv

# BENCH holds further options: make bench BENCH=--help
bench: | $(filter deps bench-peers,$(MAKECMDGOALS))
	$(MAKE) $(IN_PARALLEL) all $(BENCH_PROGRAMS)
	python3 tests/bench --build $(BUILD) --data $(BENCH_DATA) --peers $(PEERS) $(BENCH)

bench-peers: $(PEER_PACKAGES:%=$(PEERS)/%/bin)
	scripts/install-packages gawk mawk fd-find isal pigz zstd python3

$(PEERS)/%/bin:
	micromamba create -y -q -p $(abspath $(@D)) --override-channels -c conda-forge $*
