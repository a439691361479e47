# make cuad CUAD=dir [SPLIT=dev] [SPANS_BY=model]: predicts and scores a split (docs/spans.md).

CUAD = $(DATA)/cuad

.PHONY: cuad

ifneq ($(filter cuad,$(MAKECMDGOALS)),)

cuad_split := $(or $(SPLIT),dev)
cuad_file := $(call quote,$(call as_typed,CUAD)/$(cuad_split).json)
cuad_by := $(if $(value SPANS_BY),--by $(call quote,$(call as_typed,SPANS_BY)))
cuad_spans := $(OUT)/cuad/$(cuad_split).spans.jsonl
cuad_scores := $(OUT)/cuad/$(cuad_split).scores.json

$(if $(shell [[ -f $(cuad_file) ]] && echo found),,$(error $(cuad_file) is missing: CUAD must name the folder of CUAD's JSON files, and SPLIT one of them))

# A file may change under its name, so checksums stand for the split and the model.
cuad_inputs := $(shell cksum $(cuad_file) $(cuad_by:--by=) 2> /dev/null) $(cuad_by)

cuad: $(cuad_scores)
	@sed 's/,"categories".*/}/' $<

$(cuad_spans): $(call stamp,cuad-$(call hash,$(cuad_split)),$(cuad_inputs)) $(TOOLS)
	spans $(cuad_by) -- $(cuad_file) $(save)

$(cuad_scores): $(cuad_spans)
	score spans --gold $(cuad_file) $< $(save)

endif
