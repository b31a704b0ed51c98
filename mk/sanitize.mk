SANITIZE_PACKAGES := clang libclang-rt-dev
# The sanitizers replace parts of the C++ library, which therefore stays shared.
sanitized = $(MAKE) --no-print-directory BUILD=$(BUILD)/$(1) CXX=clang++ STATIC_RUNTIME= SANITIZER=$(1) \
  CXXFLAGS='-O1 -Werror -fsanitize=$(2) -fno-sanitize-recover=all'

.PHONY: sanitize-deps build-asan check-asan

sanitize-deps:
	scripts/install-packages $(SANITIZE_PACKAGES)

build-asan check-asan: ASAN := address,undefined

build-asan:
	+$(call sanitized,asan,$(ASAN)) test-programs

check-asan:
	+$(call sanitized,asan,$(ASAN)) check
