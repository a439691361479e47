# make models DATA=dir: trains again the three models that are compiled into the tools.

data = $(call typed,DATA)
VET_DATA = $(HOME_FOLDER)crates/fragments/data
LESSONS = $(WORK)/lessons

.PHONY: models vet-model equivalence-model spans-model
models: vet-model equivalence-model spans-model

# The three pipes supply the texts of the labels that are stored by hash.
vet-model: $(TOOLS)
	vet train --out $(VET_DATA)/vet.model --labels $(VET_DATA)/labels.txt \
	  $(data)/fragments/train.jsonl $(VET_DATA)/written.jsonl \
	  <(pdf2clauses --no-ocr $(data)/{contracts,cuad/pdf}) <(pdf2clauses --no-ocr --plain $(data)/{contracts,cuad/pdf}) \
	  <(cat $(HOME_FOLDER)training/equivalence/functions/*.txt | sed 's/["\\]/\\&/g; s/.*/{"text":"&"}/')

equivalence-model: $(TOOLS)
	python3 $(HOME_FOLDER)scripts/train/equivalence.py $(data) $(LESSONS)
	$(CARGO) run --release --locked --manifest-path $(HOME_FOLDER)Cargo.toml --example train-equivalence -- \
	  $(LESSONS)/{sentences,pairs}.jsonl $(HOME_FOLDER)crates/equivalence/equivalence.model

spans-model: $(TOOLS)
	spans train $(data)/cuad/train.json --out $(HOME_FOLDER)crates/spans/weights/cuad.model
