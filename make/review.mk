# The report on the matches (docs/report.md), and the review of one contract (docs/review.md).

.PHONY: report review
report: $(OUT)/report.html

$(OUT)/report.html: $(OUT)/matches.jsonl $(OUT)/dataset/README.md $(DOCUMENTS)
	report $< $(WORK)/tables.json --context $(DOCUMENT_FILES) $(RAW_FILES) $(save)

# A span under 0.5 is only a hint, which keeps a category from being called absent too surely.
find_spans = spans --min-probability 0.1 --documents

define spans_rule
$(call targets,spans,$1): $(call targets,documents,$1)
	$$(find_spans) $$(call quote,$$<) $$(save)
endef
$(foreach corpus,$(FOLDERS),$(eval $(call spans_rule,$(corpus))))

ifneq ($(filter review,$(MAKECMDGOALS)),)

$(if $(shell [[ -f $(call typed,DOC) ]] && echo found),,$(error DOC must name the file to review, as in DOC=my-contract.pdf))

# The corpora that hold DOC, under any name.
home := $(subst $(CONTRACTS)/,,$(shell for corpus in $(foreach corpus,$(FOLDERS),$(call quote,$(corpus))); do \
  [[ $$(find -L $(CONTRACTS)/"$${corpus//\?/ }" -type f -exec cmp -s $(call typed,DOC) {} \; -print) ]] && echo "$$corpus"; done))

# AGAINST is one name or path, or a list of them in which quotes keep spaces.
against := $(if $(value AGAINST),$(shell all=$(call typed,AGAINST); \
  if [[ -e $$all || -e $(CONTRACTS)/$$all || -e $(CONTRACTS)/$$all.jsonl ]]; then echo "$$all"; \
  else xargs -n 1 <<< "$${all//,/ }"; fi | tr ' ' '?'),$(or $(filter-out $(home),$(CORPORA)),$(CORPORA)))
$(if $(against),,$(error there is nothing to compare with: give CONTRACTS or AGAINST))
against_corpora := $(filter $(CORPORA),$(against))
against_folders := $(filter $(FOLDERS),$(against))
against_paths := $(foreach path,$(filter-out $(CORPORA),$(against)),$(or \
  $(shell for path in $(subst ?, ,$(call quote,$(path)) $(CONTRACTS)/$(call quote,$(path))); do \
    [[ -e $$path ]] && echo "$${path// /?}" && break; done), \
  $(error AGAINST names "$(subst ?, ,$(path))", which is no file and none of the corpora $(corpus_names))))
for_shell = $(subst ?, ,$(foreach path,$1,$(call quote,$(path))))
against_contracts := $(call for_shell,$(filter-out %.jsonl,$(against_paths)))

# In DOC's own corpus, dedup may have kept DOC's copy of a clause and dropped the others.
searched = $(call files,clauses,$(filter-out $(home),$(against_corpora))) $(call files,raw,$(filter $(home),$(against_corpora))) \
  $(call for_shell,$(filter %.jsonl,$(against_paths))) $(if $(against_contracts),$$work/others.jsonl)
context = $(foreach stage,documents spans,$(call files,$(stage),$(against_folders))) $(call files,raw,$(against_corpora)) \
  $(if $(against_contracts),$$work/others*.jsonl)

# $(call read_whole,PATHS,NAME): every clause, the documents and their spans.
read_whole = pdf2clauses --min-words 1 --documents-to $$work/$2-documents.jsonl $1 > $$work/$2.jsonl \
  && $(find_spans) $$work/$2-documents.jsonl > $$work/$2-spans.jsonl

review: $(OUT)/review.html

$(OUT)/review.html: FORCE $(foreach stage,raw clauses,$(call targets,$(stage),$(against_corpora))) $(call targets,spans,$(against_folders)) $(TOOLS)
	mkdir -p $(WORK) && work=$$(mktemp -d $(WORK)/review.XXXXXX) && trap 'rm -rf $$work' EXIT \
	&& $(call read_whole,--corpus 'your contract' -- $(call typed,DOC),mine) \
	&& $(if $(against_contracts),$(call read_whole,-- $(against_contracts),others) &&) \
	retrieve --corpus $(searched) < $$work/mine.jsonl | fuse --top 100 \
	| rerank --corpus $(searched) --by equivalence --depth 100 \
	| report - $$work/mine-{documents,spans}.jsonl --review --corpus $(searched) --context $(context) \
	  $(call option,checklist,CHECKLIST) $(call option,min-score,MIN_SCORE) $(save)
	@echo "Open $@"

endif
