# What every rule uses to talk to the shell. It needs nothing newer than make 3.81.

SHELL := /bin/bash -o pipefail
.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: FORCE

space := $(subst ,, )

# $(call quote,TEXT): one word for the shell.
quote = $(shell printf %q $(call single_quote,$1))
single_quote = '$(subst ','\'',$1)'
hash = $(firstword $(shell printf %s $(call single_quote,$1) | cksum))

# $(call plain_path,VARIABLE): the variable's folder, by a path that make and the shell both take as
# one plain word. Any other path is reached through a link in a private temporary folder.
LINKS := /tmp/clausekit-
plain_path = $(or $(shell path=$(call typed,$1); path=$${path%/}; \
  if ! LC_ALL=C grep -q '[^A-Za-z0-9_./-]' <<< "$$path"; then echo "$$path"; exit; fi; \
  [[ $$path = /* ]] || path=$$PWD/$$path; \
  links=$(LINKS)$$UID; link=$$links/$$(cksum <<< "$$path" | tr ' ' -); \
  mkdir -p -m 700 $$links && [[ -O $$links && ! -L $$links ]] && { [[ $1 = CONTRACTS ]] || mkdir -p "$$path"; } \
  && ln -sfn "$$path" $$link && echo $$link),$(error $1 must name a folder that can be used))
# $(call real_path,PLAIN PATH): for the shell, a path that another machine can follow too.
real_path = $(if $(filter $(LINKS)%,$1),$(shell printf %q "$$(readlink $1 || echo $1)"),$1)
# A "$" on the command line is part of a name.
as_typed = $(if $(filter file,$(origin $1)),$($1),$(value $1))
# $(call typed,VARIABLE): its value as one word for the shell, in which a leading ~/ is home.
typed = $(shell path=$(call single_quote,$(call as_typed,$1)); [[ $$path != \~/* ]] || path=$$HOME$${path:1}; printf %q "$$path")
# $(call option,FLAG,VARIABLE): the flag with that value, if there is one.
option = $(if $(call as_typed,$2),--$1 $(call typed,$2))

override HOME_FOLDER := $(call plain_path,HOME_FOLDER)/
override CONTRACTS := $(call plain_path,CONTRACTS)
override OUT := $(call plain_path,OUT)
override LABELS := $(call plain_path,LABELS)
WORK := $(OUT)/.work

# COMMAND $(save): the target appears whole or not at all.
define save
> $(draft) || ! rm -f $(draft)
@mv $(draft) $(call quote,$@)
endef
draft = $(shell mkdir -p $(WORK) $(call quote,$(shell dirname $(call quote,$@))))$(WORK)/draft-$(call hash,$@)

# $(call stamp,NAME,VALUE): a prerequisite that is new whenever VALUE is not what it was last time.
stamp = $(WORK)/stamps/$1.$(call hash,$2)

.PRECIOUS: $(WORK)/stamps/%
$(WORK)/stamps/%:
	@mkdir -p $(@D) && rm -f $(basename $@).* && touch $@
