# Testing and measuring, in a checkout.

DATA = data
PYTHON_ENV = $(HOME_FOLDER)target/python
BENCH = $(filter-out harness spliced,$(basename $(notdir $(wildcard $(HOME_FOLDER)scripts/bench/*.py))))

.PHONY: test bench

test:
	cd $(HOME_FOLDER) && $(CARGO) test --release --locked --workspace --lib --test tools -- $(TEST_FLAGS)

bench: $(PYTHON_ENV)/.installed $(TOOLS)
	@for step in $(BENCH); do \
	  DATA=$(call quote,$(DATA)) BIN=$(or $(BIN),$(BUILT)) $(PYTHON_ENV)/bin/python $(HOME_FOLDER)scripts/bench/$$step.py || exit; \
	done

$(PYTHON_ENV)/.installed: $(wildcard $(HOME_FOLDER)scripts/requirements.txt)
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	@touch $@
