PREFIX ?= /usr/local
ZSH_COMPLETIONS ?= zsh/site-functions
SHARE = $(DESTDIR)$(PREFIX)/share
TOOL_NAMES := $(notdir $(TOOLS))
DOCUMENTS := $(wildcard README.md CHANGELOG.md LICENSE docs examples)

.PHONY: install uninstall

install: all
	install -D -m 755 -t "$(DESTDIR)$(PREFIX)/bin" $(TOOLS)
	install -D -m 644 -t "$(SHARE)/man/man1" man/*.1
	install -D -m 644 -t "$(SHARE)/man/man7" man/*.7
	install -D -m 755 -t "$(SHARE)/fanfold" completions/candidates
	install -D -m 644 -t "$(SHARE)/$(ZSH_COMPLETIONS)" completions/_fanfold
	for tool in $(TOOL_NAMES); do \
	  install -D -m 644 completions/fanfold.bash "$(SHARE)/bash-completion/completions/$$tool" || exit; done
	install -d "$(SHARE)/doc/fanfold"
	cp -R $(DOCUMENTS) "$(SHARE)/doc/fanfold"
	chmod -R u=rwX,go=rX "$(SHARE)/doc/fanfold"

uninstall:
	$(RM) $(foreach tool,$(TOOL_NAMES),"$(DESTDIR)$(PREFIX)/bin/$(tool)" "$(SHARE)/man/man1/$(tool).1" \
	  "$(SHARE)/bash-completion/completions/$(tool)")
	$(RM) "$(SHARE)/man/man7/fanfold.7" "$(SHARE)/$(ZSH_COMPLETIONS)/_fanfold"
	$(RM) -r "$(SHARE)/fanfold" "$(SHARE)/doc/fanfold"
