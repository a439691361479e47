# The corpora in CONTRACTS, their files in OUT, and which of them asks the queries.
# In make's lists, a "?" stands for each space in a corpus's name.

list_corpora = $(shell cd $(CONTRACTS) 2> /dev/null && for entry in $1; do \
  [[ -e $$entry ]] && entry=$${entry%$2} && echo "$${entry// /?}"; done)
FOLDERS := $(call list_corpora,*/,/)
READY := $(call list_corpora,*.jsonl,.jsonl)
CORPORA := $(sort $(FOLDERS) $(READY))
MANIFEST := $(wildcard $(CONTRACTS)/manifest.csv)

$(foreach both,$(filter $(FOLDERS),$(READY)),$(error $(CONTRACTS) has both $(both)/ and $(both).jsonl: keep one))
$(foreach sign,: ; % = | * [ \ $$ \#,$(if $(findstring $(sign),$(CORPORA)), \
  $(error make cannot take "$(sign)" in a corpus's name: rename it in $(CONTRACTS))))

# $(call targets,STAGE,CORPORA) names their files for make, and $(call files,STAGE,CORPORA) for the shell.
targets = $(subst ?,\ ,$(2:%=$(OUT)/$1/%.jsonl))
files = $(foreach corpus,$2,$(call quote,$(OUT)/$1/$(subst ?, ,$(corpus)).jsonl))
RAW := $(call targets,raw,$(CORPORA))
CLAUSES := $(call targets,clauses,$(CORPORA))
DOCUMENTS := $(call targets,documents,$(FOLDERS))
DOCUMENT_FILES := $(call files,documents,$(FOLDERS))
RAW_FILES := $(call files,raw,$(CORPORA))
CLAUSE_FILES := $(call files,clauses,$(CORPORA))

# In a recipe, the corpus of the target, for the shell.
name = $(call quote,$(shell basename $(call quote,$@) .jsonl))

# Make cannot list files whose names hold spaces, so a checksum stands for a corpus's.
checksum = $(shell cd $(CONTRACTS) && find -L ./$(call quote,$(subst ?, ,$1)) $(notdir $(MANIFEST)) \
  -type f ! -name '.*' ! -name '~$$*' -exec cksum {} + | LC_ALL=C sort | cksum)

# New when a corpus comes or goes. It clears away the files of one that went.
CORPUS_LIST := $(call stamp,corpora,$(CORPORA))
$(CORPUS_LIST):
	$(if $(CORPORA),,$(error $(CONTRACTS) must hold a folder of contracts, or a NAME.jsonl, for each corpus))
	@[[ ! -e $(WORK)/corpora ]] || while IFS= read -r gone; do \
	  grep -qxF -- "$$gone" <(printf '%s\n' $(corpus_names)) || rm -f $(OUT)/{raw,clauses,documents,spans}/"$$gone".jsonl; \
	done < $(WORK)/corpora
	@mkdir -p $(@D) && printf '%s\n' $(corpus_names) > $(WORK)/corpora && rm -f $(basename $@).* && touch $@
corpus_names = $(foreach corpus,$(CORPORA),$(call quote,$(subst ?, ,$(corpus))))

# The corpus of queries: QUERY, else the one before, else the smallest.
query = $(shell cat $(WORK)/query 2> /dev/null)
queries = $(call files,clauses,$(query))
others = $(call files,clauses,$(filter-out $(query),$(CORPORA)))
asked := $(subst $(space),?,$(QUERY))

$(WORK)/query: $(if $(filter $(or $(asked),$(CORPORA)),$(filter $(CORPORA),$(query))),,FORCE) | $(CORPUS_LIST) $(CLAUSES)
	$(if $(word 2,$(CORPORA)),,$(error matching needs two corpora or more, and $(CONTRACTS) has only $(CORPORA)))
	$(if $(filter-out $(CORPORA),$(asked)),$(error QUERY is "$(QUERY)", and the corpora are $(corpus_names)))
	@for corpus in $(foreach corpus,$(or $(asked),$(CORPORA)),$(call quote,$(corpus))); do \
	  echo "$$(grep -c . $(OUT)/clauses/"$${corpus//\?/ }".jsonl) $$corpus"; \
	done | LC_ALL=C sort -n | sed -n '1s/^[0-9]* //p' $(save)
