# Testing and measuring, in a checkout.

DATA = data
PYTHON_ENV = $(HOME_FOLDER)target/python
BENCH = recipes extract dedup search encoder anonymise score tools spans dataset vet
BENCH_SIZE = 1

.PHONY: test bench

test:
	cd $(HOME_FOLDER) && $(CARGO) test --release --locked --workspace --lib --test tools -- $(TEST_FLAGS)

# docs/speed.md. A step that fails does not stop the others.
bench: $(PYTHON_ENV)/.installed $(TOOLS)
	@export DATA=$(call typed,DATA) BIN=$(or $(BIN),$(BUILT)) BENCH_SIZE=$(BENCH_SIZE); status=0; \
	for step in $(BENCH); do $(PYTHON_ENV)/bin/python $(HOME_FOLDER)scripts/bench/$$step.py || status=1; done; \
	exit $$status

$(PYTHON_ENV)/.installed: $(wildcard $(HOME_FOLDER)scripts/requirements.txt)
	@[[ -x $(@D)/bin/python ]] || python3 -m venv $(@D)
	@$(@D)/bin/python -m pip install --quiet --requirement $<
	@touch $@
