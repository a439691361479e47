# make CONTRACTS=dir OUT=dir LABELS=dir [RECIPE=best|paper] [QUERY=corpus] [target]
# This file holds the two recipes; docs/make.md lists every target and variable.

# The path of this file is the last word of the list, unless it holds spaces.
this_file := $(or $(wildcard $(lastword $(MAKEFILE_LIST))),$(strip $(MAKEFILE_LIST)))
HOME_FOLDER := $(shell dirname '$(subst ','\'',$(this_file))')

CONTRACTS = $(HOME_FOLDER)tests/contracts
OUT = out
LABELS = labels
RECIPE = best
MPNET = sentence-transformers/all-mpnet-base-v2
GTR = sentence-transformers/gtr-t5-base

.PHONY: all clauses matches
all: matches dataset report

include $(subst $() ,\ ,$(HOME_FOLDER))/make/base/shell.mk
include $(addprefix $(HOME_FOLDER)make/base/,tools.mk corpora.mk shards.mk)

# Each recipe: how to read a folder, clean its clauses, rank for the queries, and assign.

best_read = pdf2clauses
best_clean = vet | dedup
best_rank = retrieve --corpus $(others) --queries $(queries) | fuse \
  | rerank --corpus $(others) --by equivalence --prefer-category --depth 200 \
  | rerank --corpus $(others) --by equivalence --prefer-category --depth 20 --across all
best_assign = pair --corpus $(others)

paper_read = pdf2clauses --plain
paper_clean = dedup --plain
paper_rank = retrieve --corpus $(others) --queries $(queries) \
  --by bm25 --by $(call quote,$(MPNET)) --by $(call quote,$(GTR)) | fuse \
  | rerank --corpus $(others) --across hits --exclusive
paper_assign = pair --corpus $(others) --in-order

ifeq ($(filter best paper,$(RECIPE)),)
  $(error RECIPE is "$(RECIPE)", and must be best or paper)
endif

read = $(strip $($(RECIPE)_read) $(if $(filter-out 0,$(KEEP_GOING)),--keep-going) \
  $(if $(filter-out 0,$(NO_OCR)),--no-ocr) $(if $(MANIFEST),--manifest $(MANIFEST)))
read_folder = $(read) --corpus=$(name) $(CONTRACTS)/$(name)
models = $(if $(filter paper,$(RECIPE)),$(MPNET) $(GTR))

define folder_rules
$(call targets,raw,$1): $(call stamp,read-$2,$(read) $(call checksum,$1)) $(TOOLS) \
  $(if $(wildcard $(call targets,documents,$1)),,FORCE)
	@mkdir -p $(OUT)/documents
	$$(call by_file,$$(read_folder),$(OUT)/documents/$$(name).jsonl) $$(save)
	$$(forget_shards)

$(call targets,documents,$1): $(call targets,raw,$1)
	@touch -c $$(call quote,$$@)

$(call targets,clauses,$1): $(call targets,raw,$1) $(call stamp,clean,$(value $(RECIPE)_clean))
	cat $$(call quote,$$<) | $$($$(RECIPE)_clean) $$(save)
endef

define ready_rules
$(call targets,raw,$1) $(call targets,clauses,$1): $(call stamp,read-$2,$(call checksum,$1.jsonl))
	cat $(CONTRACTS)/$$(name).jsonl $$(save)
endef

$(foreach corpus,$(FOLDERS),$(eval $(call folder_rules,$(corpus),$(call hash,$(corpus)))))
$(foreach corpus,$(READY),$(eval $(call ready_rules,$(corpus),$(call hash,$(corpus)))))

clauses: $(RAW) $(CLAUSES) $(CORPUS_LIST)
matches: $(OUT)/matches.jsonl

$(WORK)/rankings.jsonl: $(CLAUSES) $(WORK)/query $(CORPUS_LIST) $(call stamp,rank,$(value $(RECIPE)_rank) $(models)) $(TOOLS)
	$(call by_query,$(RECIPE)_rank) $(save)
	$(forget_shards)

$(OUT)/matches.jsonl: $(WORK)/rankings.jsonl $(call stamp,assign,$(value $(RECIPE)_assign) $(MIN_SCORE))
	$($(RECIPE)_assign) $(call option,min-score,MIN_SCORE) < $< $(save)

include $(sort $(wildcard $(HOME_FOLDER)make/*.mk))
