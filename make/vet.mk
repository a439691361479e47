# Trains the model that is built into vet.

VET_DATA = $(HOME_FOLDER)crates/fragments/data
VET_TEXTS = $(call quote,$(DATA)/contracts) $(call quote,$(DATA)/cuad/pdf)

.PHONY: vet-model

vet-model: $(TOOLS)
	vet train --out $(VET_DATA)/vet.model --labels $(VET_DATA)/labels.txt \
	  $(call quote,$(DATA)/fragments/train.jsonl) $(VET_DATA)/written.jsonl \
	  <(pdf2clauses --no-ocr $(VET_TEXTS)) <(pdf2clauses --no-ocr --plain $(VET_TEXTS)) \
	  <(cat $(HOME_FOLDER)crates/equivalence/functions/*.txt | sed 's/["\\]/\\&/g; s/.*/{"text":"&"}/')
