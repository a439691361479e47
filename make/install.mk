# Installing, and the source archive: docs/install.md.

PREFIX ?= $(if $(INSTALLED),$(TOOL_FOLDER)/..,~/.local)

destination = $(if $(call as_typed,PREFIX),,$(error PREFIX must name a folder))$(call typed,DESTDIR)$(call typed,PREFIX)
release = clausekit-$(shell sed -n 's/^version = "\(.*\)"/\1/p' $(HOME_FOLDER)Cargo.toml)

.PHONY: install uninstall dist help

install: $(TOOLS)
	$(if $(INSTALLED),$(error this Makefile is installed already: run `make install` in the source folder))
	@bash $(HOME_FOLDER)make/base/install.sh install $(destination) $(HOME_FOLDER)

uninstall:
	@bash $(HOME_FOLDER)make/base/install.sh uninstall $(destination)

dist:
	git -C $(HOME_FOLDER) archive --format=tar.gz --prefix=$(release)/ HEAD > $(draft)
	mv $(draft) $(OUT)/$(release).tar.gz

help:
	@sed -n '/^## Targets/,/^## What/p' $(HOME_FOLDER)docs/make.md | sed '$$d'
