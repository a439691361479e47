# Where the tools are. BIN names a folder of built ones; else a checkout builds its own, an installed
# Makefile has those installed with it, and any other copy looks on PATH.
# A rule that runs a tool depends on $(TOOLS).

CARGO = cargo
INSTALLED := $(wildcard $(HOME_FOLDER)installed-files)

absolute = $(shell cd $1 && pwd -P)

ifneq ($(value BIN),)
  TOOL_FOLDER := $(or $(call absolute,$(call typed,BIN)),$(error BIN must name the folder of the tools))
else ifneq ($(INSTALLED),)
  TOOL_FOLDER := $(call absolute,-P $(HOME_FOLDER)../../bin)
else ifneq ($(wildcard $(HOME_FOLDER)Cargo.toml),)
  BUILT := $(or $(CARGO_TARGET_DIR),$(HOME_FOLDER)target)/release
  TOOLS := $(BUILT)/.built
  TOOL_FOLDER := $(abspath $(BUILT))

$(TOOLS): $(shell find $(addprefix $(HOME_FOLDER),Cargo.toml Cargo.lock crates src) -type f)
	$(CARGO) build --release --locked --manifest-path $(HOME_FOLDER)Cargo.toml --target-dir $(dir $(BUILT))
	@touch $@
endif

export PATH := $(if $(TOOL_FOLDER),$(TOOL_FOLDER):)$(PATH)

.PHONY: tools
tools: $(TOOLS)
