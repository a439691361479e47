# make SHARDS=n [LAUNCHER=command]: reading by file, and ranking by query. See docs/make.md.

SHARDS = 1
LAUNCHER =

$(if $(shell [[ $(call typed,SHARDS) =~ ^[1-9][0-9]*$$ ]] && echo number),,$(error SHARDS must be a whole number, 1 or more))
sharded := $(filter-out 1,$(SHARDS))$(value LAUNCHER)

# The shards of a target stay until it is whole.
shard_folder = $(WORK)/shards/$(call hash,$@)
forget_shards = @rm -rf $(shard_folder)

# $(call launch,STEP,COMMAND,FILES): runs the shards of COMMAND that are not done. They all start
# afresh when a stamp, a tool or one of FILES has changed.
launch = bash $(HOME_FOLDER)make/base/shards.sh $(call real_path,$(OUT))$(shard_folder:$(OUT)%=%)/$1 $(SHARDS) \
  $(call single_quote,$(call with_real_paths,$2)) \
  "$(call hash,$^) $$(cat $$(type -P pdf2clauses retrieve rerank) $3 | cksum)" $(value LAUNCHER)
with_real_paths = $(subst $(OUT)/,$(call real_path,$(OUT))/,$(subst $(CONTRACTS)/,$(call real_path,$(CONTRACTS))/,$1))
# $(call joined,STEP,EXTENSION)
joined = cat $(shard_folder)/$1/{1..$(SHARDS)}.$2

# $(call by_file,PDF2CLAUSES COMMAND,FILE FOR THE DOCUMENTS)
by_file = $(if $(sharded),$(call launch,read,$1 --shard $$shard --documents-to "$$part.documents") \
  && $(call joined,read,documents) > $2 && $(call joined,read,done),$1 --documents-to $2)

# $(call by_query,VARIABLE WITH THE PIPELINE). The paper's queries depend on each other, so they stay whole.
by_query = $(if $(and $(sharded),$(filter best,$(RECIPE))),$(call embed,$1) \
  && $(call launch,rank,$(call ranking,$1,$(queries) --shard $$shard,$(others)),$(CLAUSE_FILES)) \
  && $(call joined,rank,done),$($1))

# $(call ranking,VARIABLE WITH THE PIPELINE,QUERIES,OTHERS): the pipeline on other files.
ranking = $(subst <queries>,$2,$(subst <others>,$3,$(foreach queries,<queries>,$(foreach others,<others>,$($1)))))

# Each shard of the ranking needs every corpus's vectors, so they go into the cache first: the clauses
# are run as queries against a corpus of one word, and meet whichever models the pipeline has.
# The word goes first, on this machine, because the others may be unable to download those models.
one_word = $(shard_folder)/word.jsonl
embed = mkdir -p $(shard_folder) && echo '{"text":"clause"}' > $(one_word) \
  && $(call ranking,$1,$(one_word),$(one_word)) > /dev/null \
  && $(call launch,embed,for corpus in $(others); do \
    $(call ranking,$1,"$$corpus" --shard $$shard,$(one_word)); done > /dev/null,$(others))
