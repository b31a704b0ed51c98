VERSION := 0.1.0
BUILD ?= build
CXXFLAGS ?= -O2
TESTS ?= tests
# Each includes only from those before it.
LAYERS := base io files table expr job keyed fanout cli

PACKAGES := g++ make libcsv-dev libxxhash-dev libcxxopts-dev libhwy-dev libre2-dev libisal-dev libzstd-dev \
  libutf8proc-dev libboost-dev libfmt-dev bats doctest-dev mandoc parallel gawk mawk strace time zstd

# Every x86-64 processor since 2008 has popcnt. Wider instructions are chosen at run time.
BASELINE := $(if $(filter x86_64%,$(shell $(CXX) -dumpmachine)),-mpopcnt)
PROJECT_FLAGS := -std=c++20 -Icommon -pthread $(BASELINE) -ffunction-sections -fdata-sections \
  -Wall -Wextra -Wshadow -DFANFOLD_VERSION='"$(VERSION)"'
# Each shared library adds to every start. libcsv stays shared for its licence, and ISA-L has no archive.
STATIC_RUNTIME := -static-libstdc++ -static-libgcc
LIBRARIES := -pthread $(STATIC_RUNTIME) -Wl,--gc-sections,--as-needed \
  -Wl,-Bstatic -lre2 -lzstd -lutf8proc -Wl,-Bdynamic -lcsv -lisal

objects = $(patsubst %.cpp,$(BUILD)/obj/%.o,$(wildcard $(1)))
# With BATCHED set, a folder is compiled in as few units as it can be: quick from scratch, slow after an edit.
folders = $(if $(BATCHED),$(1:%=$(BUILD)/batches/%.o),$(call objects,$(1:%=%/*.cpp)))
COMMON := $(BUILD)/libfanfold.a
TOOLS := $(patsubst tools/%.cpp,$(BUILD)/bin/%,$(wildcard tools/*.cpp))
link = mkdir -p $(@D) && $(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

.PHONY: all deps test-programs check clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(TOOLS)

# With `make -j deps GOAL`, nothing compiles until the packages are there.
$(BUILD)/obj/%.o: %.cpp | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	$(CXX) $(PROJECT_FLAGS) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c -o $@ $<

$(COMMON): $(call folders,$(LAYERS:%=common/%))
	@$(RM) $@ && $(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(COMMON)
	$(link)

$(BUILD)/tests/unit: $(call folders,tests/unit) $(COMMON)
	$(link)

# Without CXXFLAGS, which may name a sanitizer.
$(BUILD)/tests/faulty_io.so: tests/faults/faulty_io.cpp | $(filter deps,$(MAKECMDGOALS))
	mkdir -p $(@D) && $(CXX) $(PROJECT_FLAGS) $(CPPFLAGS) -shared -fPIC -Wl,--as-needed -o $@ $<

deps:
	scripts/install-packages $(PACKAGES)

test-programs: all $(BUILD)/tests/unit $(BUILD)/tests/faulty_io.so

check: test-programs
	FANFOLD_BUILD=$(abspath $(BUILD)) FANFOLD_SANITIZER=$(SANITIZER) bats $(TESTS)

clean:
	$(RM) -r $(BUILD)

include $(wildcard mk/*.mk)
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
