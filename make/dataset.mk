# From matches to a labelled dataset: docs/dataset.md.

SPLITS := train dev test
PAIRS := $(OUT)/pairs
PRIVATE := $(OUT)/private
DATASET := $(SPLITS:%=$(OUT)/dataset/%.jsonl)

ALLOW = $(wildcard $(CONTRACTS)/allow.txt)
DENY = $(wildcard $(CONTRACTS)/deny.txt)
LABELLER ?= $(shell id -un)

# The best recipe has vetted its clauses already, and most of its matches score low.
paper_vet = $(if $(FOLDERS),vet --dropped $(PRIVATE)/fragments.jsonl |)
BANDS = $(if $(filter best,$(RECIPE)),5)

known_licences = $(filter-out 0,$(KNOWN_LICENCES))
anonymise = $(strip anonymise --context $(RAW_FILES) --key $(PRIVATE)/key.jsonl --remaining $(PRIVATE)/remaining.tsv \
  $(call option,allow,ALLOW) $(call option,deny,DENY) \
  $(if $(known_licences),--keep licence --keep license))
partition = $(strip partition --out $(PAIRS) --labels $(LABELS) $(call option,bands,BANDS) \
  $(call option,train,TRAIN_SIZE) $(call option,dev,DEV_SIZE) $(call option,test,TEST_SIZE) \
  $(call option,labelled,LABELLED_SIZE) $(call option,by,SPLIT_BY) $(call option,seed,SEED) \
  $(if $(known_licences),--known-licences))

# Stored pairs come back as they were labelled, so a name that was denied since then goes here.
deny_again = $(if $(DENY),| anonymise --quiet --deny-only $(call option,deny,DENY))

name_lists := $(shell cat $(call typed,ALLOW) $(call typed,DENY) 2> /dev/null | cksum)
stored_labels := $(shell cat $(LABELS)/{answers,exported}/*.jsonl 2> /dev/null | cksum)

.PHONY: dataset $(SPLITS:%=%-split)
dataset: $(DATASET) $(OUT)/dataset/README.md
$(SPLITS:%=%-split): %-split: $(OUT)/dataset/%.jsonl $(OUT)/dataset/README.md

$(PRIVATE)/anonymised.jsonl: $(OUT)/matches.jsonl $(RAW) $(MANIFEST) $(call stamp,anonymise,$(anonymise) $(name_lists))
	cat $< | $($(RECIPE)_vet) $(anonymise) $(save)

$(PAIRS)/partition.json: $(PRIVATE)/anonymised.jsonl $(call stamp,partition,$(partition) $(stored_labels))
	$(partition) $<

$(DATASET): $(OUT)/dataset/%.jsonl: $(PAIRS)/partition.json
	label merge --labels $(LABELS) $(PAIRS)/$*.jsonl $(deny_again) $(save)

# One run writes the card, and the same tables as JSON for the report.
$(OUT)/dataset/README.md: $(DATASET) $(DOCUMENTS)
	score dataset $(DATASET) --raw $(RAW_FILES) --clauses $(CLAUSE_FILES) --matches $(OUT)/matches.jsonl \
	  $(if $(DOCUMENTS),--documents $(DOCUMENT_FILES)) --key $(PRIVATE)/key.jsonl \
	  --card $@ --recipe $(RECIPE) --partition $(PAIRS)/partition.json > $(WORK)/tables.json

# Labelling. A sheet lies in LABELS, because somebody may be half way through it.

labelling = --labels $(LABELS) $(call option,labeller,LABELLER)
serve = label serve $(PAIRS)/$*.jsonl $(labelling) $(call option,port,PORT) $(call option,guideline,GUIDELINE)
sheet = $(if $(SHEET),$(call typed,SHEET),$(LABELS)/sheets/$*-$(call typed,LABELLER).csv)

.PHONY: $(foreach verb,label adjudicate export import agreement,$(SPLITS:%=$(verb)-%))

$(SPLITS:%=label-%): label-%: $(PAIRS)/partition.json
	$(serve)

$(SPLITS:%=adjudicate-%): adjudicate-%: $(PAIRS)/partition.json
	$(serve) --adjudicate

$(SPLITS:%=export-%): export-%: $(PAIRS)/partition.json
	@[[ ! -e $(sheet) ]] || { echo $(sheet)": it is there already, and may hold answers (name another with SHEET=)" >&2; false; }
	@mkdir -p "$$(dirname $(sheet))"
	label export $(PAIRS)/$*.jsonl --labels $(LABELS) > $(WORK)/sheet.csv && mv -n $(WORK)/sheet.csv $(sheet)

$(SPLITS:%=import-%): import-%: $(PAIRS)/partition.json
	label import $(sheet) $(labelling) --pairs $(PAIRS)/$*.jsonl > /dev/null

$(SPLITS:%=agreement-%): agreement-%: $(TOOLS)
	score agreement --labels $(LABELS) --split $*
