# Where the tools are. A checkout builds its own; BIN names a folder of built ones; else PATH has them.
# A rule that runs a tool depends on $(TOOLS).

CARGO = cargo

ifneq ($(BIN),)
  export PATH := $(abspath $(BIN)):$(PATH)
else ifneq ($(wildcard $(HOME_FOLDER)Cargo.toml),)
  BUILT := $(or $(CARGO_TARGET_DIR),$(HOME_FOLDER)target)/release
  TOOLS := $(BUILT)/.built
  export PATH := $(abspath $(BUILT)):$(PATH)

$(TOOLS): $(shell find $(addprefix $(HOME_FOLDER),Cargo.toml Cargo.lock crates src) -type f)
	$(CARGO) build --release --locked --manifest-path $(HOME_FOLDER)Cargo.toml
	@touch $@
endif
