# The same tests in other builds, each in a folder of its own.
VARIANT_PACKAGES := clang libclang-rt-dev g++-aarch64-linux-gnu qemu-user
THREADED_TESTS := $(patsubst %,tests/%.bats,unit errors compression parts several_files slow_pipes progress \
  describe long_inputs mkfilelist csvantijoin csvfanin states csvfanout)
AARCH64_LIBRARIES := $(BUILD)/aarch64/libraries/usr/lib/aarch64-linux-gnu

# The sanitizers replace parts of the C++ library, which therefore stays shared.
sanitized = $(MAKE) --no-print-directory BUILD=$(BUILD)/$(1) CXX=clang++ STATIC_RUNTIME= SANITIZER=$(1) BATCHED=1 \
  CXXFLAGS='-O1 -Werror -fsanitize=$(2) -fno-sanitize-recover=all'
# The check of virtual calls writes to a pipe, which would meet the faults that tests inject.
ASAN := address,undefined -fno-sanitize=vptr

.PHONY: variant-deps check-asan check-tsan check-aarch64

variant-deps:
	scripts/install-packages $(VARIANT_PACKAGES)

# One source's local name may shadow another's private one, which is no fault.
.SECONDEXPANSION:
$(BUILD)/batches/%.o: $$(wildcard $$*/*.cpp $$*/*.h common/*/*.h)
	@$(RM) -r $@.units && mkdir -p $@.units
	scripts/batches $(filter %.cpp,$^) -- $(PROJECT_FLAGS) | while read -r first others; do \
	  $(CXX) $(PROJECT_FLAGS) $(CXXFLAGS) -Wno-shadow -c -o $@.units/$${first##*/}.o $$first $$others || exit; done
	$(CXX) -r -nostdlib -o $@ $@.units/*.o

check-asan:
	+$(call sanitized,asan,$(ASAN)) check

check-tsan:
	+$(call sanitized,tsan,thread) check TESTS='$(THREADED_TESTS)'

$(AARCH64_LIBRARIES):
	scripts/unpack-foreign-packages arm64 $(BUILD)/aarch64/libraries \
	  libcsv-dev libcsv3 libisal-dev libisal2 libre2-dev libzstd-dev libutf8proc-dev

$(BUILD)/tests/pipeline: $(call objects,$(patsubst %,tests/unit/%.cpp,main marks_test pipeline_test)) $(COMMON)
	$(link)

# The scanner's tests, on NEON and with an unsigned char, need the library only up to the job layer.
check-aarch64: $(AARCH64_LIBRARIES)
	$(MAKE) --no-print-directory BUILD=$(BUILD)/aarch64 CXX=aarch64-linux-gnu-g++ BATCHED=1 \
	  CXXFLAGS='-O1 -Werror -Wno-subobject-linkage' \
	  LDFLAGS=-L$< LAYERS='base io files table expr job' $(BUILD)/aarch64/tests/pipeline
	qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$< $(BUILD)/aarch64/tests/pipeline
