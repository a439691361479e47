# Predictions, their scores, and the leaderboard: docs/classify.md.

# The folder with train.jsonl, dev.jsonl and test.jsonl.
PAIRS_FROM = $(OUT)/dataset
override PAIRS_FROM := $(call plain_path,PAIRS_FROM)
train_pairs := $(PAIRS_FROM)/train.jsonl

# $(call contents,VARIABLE): changes when the file or folder that the variable names does.
contents = $(if $($1),$(shell find $(call typed,$1) -type f -exec cksum {} + 2> /dev/null | sort | cksum))

# Few-shot examples come from the train split once it has labels, and are built in until then.
has_labels = $(shell grep -qsE '"equivalent": *(true|false)' $(train_pairs) && echo yes)
from_train = $(if $(has_labels),--train $(train_pairs))

predict = classify $(call option,by,BY) $(call option,model,MODEL) $(call option,prompt,PROMPT) $(CLASSIFY_FLAGS)
predictions := $(foreach split,train dev test,$(OUT)/predictions/$(split).jsonl)

.PHONY: leaderboard $(foreach split,train dev test,predict-$(split) score-$(split))

predict-train predict-dev predict-test: predict-%: $(OUT)/predictions/%.jsonl

score-train score-dev score-test: score-%: $(OUT)/scores/%.json
	@cat $<

$(predictions): $(OUT)/predictions/%.jsonl: $(PAIRS_FROM)/%.jsonl $(if $(filter few-shot,$(PROMPT)),$(train_pairs)) $(TOOLS) \
  $(call stamp,predict,$(PAIRS_FROM) $(predict) $(call contents,BY) $(call contents,PROMPT))
	$(predict) $(if $(filter few-shot,$(PROMPT)),$(from_train)) $< $(save)

.PRECIOUS: $(OUT)/scores/%.json
$(OUT)/scores/%.json: $(OUT)/predictions/%.jsonl
	score labels --gold $(PAIRS_FROM)/$*.jsonl $< $(save)

# The leaderboard. Each entry has a row (model | technique), and the flags of `classify`. One that
# learns has the flags of `classify train` instead, and never sees the split that scores it.

SPLIT = dev
NLI = cross-encoder/nli-MiniLM2-L6-H768
RERANKER = cross-encoder/ms-marco-MiniLM-L6-v2
ENCODER = sentence-transformers/all-MiniLM-L6-v2
ENTRIES = majority jaccard reranker nli $(if $(URL),zero-shot few-shot cot) fine-tuned shipped refitted
CHOSE_PAIRS = $(if $(filter paper,$(RECIPE)),reranker,shipped refitted)
BOARD := $(OUT)/leaderboard

ask = $(call option,by,URL) $(call option,model,MODEL) $(CLASSIFY_FLAGS) --prompt

majority_row = majority | baseline
majority_flags = --by majority $(from_train)
jaccard_row = word Jaccard | baseline
jaccard_flags = --by jaccard $(from_train)
reranker_row = $(notdir $(RERANKER)) | relevance score
reranker_flags = $(call option,by,RERANKER)
nli_row = $(notdir $(NLI)) | zero-shot entailment
nli_flags = $(call option,by,NLI)
zero-shot_row = $(MODEL) | zero-shot
zero-shot_flags = $(ask) zero-shot
few-shot_row = $(MODEL) | few-shot
few-shot_flags = $(ask) few-shot $(from_train)
cot_row = $(MODEL) | chain of thought
cot_flags = $(ask) cot
fine-tuned_row = $(notdir $(ENCODER)) | fine-tuning
fine-tuned_training = $(call option,by,ENCODER) $(TRAIN_FLAGS)
shipped_row = default model | as shipped
refitted_row = default model | fitted to train
refitted_training = --seed 0

# The train split is a prerequisite, so the stamp leaves out whether it has labels yet.
entry_stamp = $(call stamp,entry-$1,$(PAIRS_FROM) $(SPLIT) $(filter-out --train $(train_pairs),$($1_flags) $($1_training)))

define entry_rule
$(if $($1_row),,$(error ENTRIES names "$1", which has no $1_row))
$(BOARD)/$1.jsonl: $(PAIRS_FROM)/$(SPLIT).jsonl $(train_pairs) $(call entry_stamp,$1) $(TOOLS)
	@mkdir -p $(BOARD)
	$(if $($1_training),classify train $(train_pairs) $$($1_training) --out $(BOARD)/$1.model > /dev/null)
	classify $(if $($1_training),--by $(BOARD)/$1.model,$$($1_flags)) $$< $$(save)
endef
ifneq ($(filter leaderboard,$(MAKECMDGOALS)),)
  $(foreach entry,$(ENTRIES),$(eval $(call entry_rule,$(entry))))
endif

# One row from the object of `score labels`, in which the first of each name is the overall figure.
row = score labels --quiet $(BOARD)/$1.jsonl | awk -F '[][{}":,]+' \
  -v name=$(call single_quote,$(subst $(space)|,$(if $(filter $1,$(CHOSE_PAIRS)), †) |,$($1_row))) \
  '{ for (i = NF; i > 0; i--) at[$$i] = i } \
  function percent(key, n) { return sprintf("%.1f", 100 * $$(at[key] + n)) } \
  END { print "| " name, percent("macro_f1", 1), percent("macro_f1_interval", 1) "-" percent("macro_f1_interval", 2), \
    percent("accuracy", 1), percent("precision", 1), percent("recall", 1), $$(at["unreadable"] + 1) " |" }' OFS=' | '

leaderboard: $(ENTRIES:%=$(BOARD)/%.jsonl)
	@{ echo '| model | technique | macro-F1 | 95% interval | accuracy | precision | recall | unreadable |' \
	  && echo '|---|---|--:|--:|--:|--:|--:|--:|' $(foreach entry,$(ENTRIES),&& $(call row,$(entry))) \
	  $(if $(filter $(CHOSE_PAIRS),$(ENTRIES)),&& printf '\n† It or its encoder also chose the pairs.\n'); } > $(BOARD)/table.md
	@cat $(BOARD)/table.md
