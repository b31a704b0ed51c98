GENERATE := $(BUILD)/tests/generate
DEMO_JOB := csvfilter 'AGEP >= 18 && PINCP > 1000' \
  -c SERIALNO,DIVISION,PUMA,REGION,ST,ADJINC,AGEP,MAR,SCHL,SEX,HISP,PINCP,RAC1P psam_pus?.csv
DEMO_FILES := $(foreach letter,a b c d,$(BUILD)/demo/psam_pus$(letter).csv)
# A make that was given -j shares its jobs with the one it starts. Otherwise that one takes every processor.
IN_PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: demo

$(GENERATE): $(BUILD)/obj/tests/bench/generate.o
	mkdir -p $(@D) && $(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $^

check: $(GENERATE)

$(BUILD)/demo/psam_pus%.csv: $(GENERATE)
	@mkdir -p $(@D)
	$(GENERATE) census 20000 $$((0x$*)) > $@

demo: | $(filter deps,$(MAKECMDGOALS))
	$(MAKE) $(IN_PARALLEL) all $(DEMO_FILES)
	@printf '\n$$ %s\n' "cd $(BUILD)/demo" "$(DEMO_JOB) > adults.csv"
	@cd $(BUILD)/demo && ../bin/$(DEMO_JOB) > adults.csv && head -n 6 adults.csv && wc -l adults.csv
