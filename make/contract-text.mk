# What the dataset and the reports both need: each contract's text, and the user's options.

DOCUMENTS := $(call targets,documents,$(FOLDERS))
DOCUMENT_FILES := $(call files,documents,$(FOLDERS))

define documents_rule
$(call targets,documents,$1): $(call targets,raw,$1)
	$$(read) --documents --corpus $$(call quote,$$(name)) $$(CONTRACTS)/$$(call quote,$$(name)) $$(save)
endef
$(foreach corpus,$(FOLDERS),$(eval $(call documents_rule,$(corpus))))

# $(call typed,VARIABLE): its value as one word for the shell, in which a leading ~/ is home.
typed = $(subst $(apostrophe)~/,~/$(apostrophe),$(call quote,$(call as_typed,$1)))
apostrophe := '
# $(call option,FLAG,VARIABLE): the flag with that value, if there is one.
option = $(if $(call as_typed,$2),--$1 $(call typed,$2))
