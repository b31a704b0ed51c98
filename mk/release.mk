RELEASE_PACKAGES := git dpkg-dev patchelf zsh bsdutils
DIST ?= $(BUILD)/dist
NAME := fanfold-$(VERSION)
# Empties a folder of $(DIST), for the installation that DESTDIR and PREFIX then direct into it.
stage = $(RM) -r $(DIST)/$(1) && $(MAKE) -s --no-print-directory install

.PHONY: release-deps dist deb bindist check-install

release-deps:
	scripts/install-packages $(RELEASE_PACKAGES)

dist:
	@mkdir -p $(DIST)
	git archive --prefix=$(NAME)/ -o $(DIST)/$(NAME).tar.gz HEAD

deb: all | $(filter release-deps,$(MAKECMDGOALS))
	+$(call stage,debian) DESTDIR=$(DIST)/debian/fanfold PREFIX=/usr ZSH_COMPLETIONS=zsh/vendor-completions
	packaging/deb $(DIST) $(VERSION)

bindist: all | $(filter release-deps,$(MAKECMDGOALS))
	+$(call stage,$(NAME)) DESTDIR= PREFIX=$(DIST)/$(NAME)
	packaging/bindist $(DIST)/$(NAME)

check-install: all $(GENERATE) | $(filter release-deps,$(MAKECMDGOALS))
	FANFOLD_BUILD=$(abspath $(BUILD)) bats tests/install
