# List, map each part to a state, merge:  make -j8 DATA=logs
DATA := data
PARTS := 16
QUERY := -k page --count --mean price --distinct user

STATES := $(patsubst %,states/%-of-$(PARTS),$(shell seq $(PARTS)))

# -o writes a file whole or not at all, so a killed make leaves no target half made.
result.csv: $(STATES)
	csvfanin --merge $^ -o $@

states/%-of-$(PARTS): inputs.stamp $(MAKEFILE_LIST)
	@mkdir -p states
	csvfanin -T files.list --part $*/$(PARTS) $(QUERY) --partial -o $@

# Changes only when a file has come, gone or been written to.
inputs.stamp: FORCE
	@mkfilelist '$(DATA)' -g '*.csv' -o files.list
	@xargs -r -d '\n' -a files.list stat -L -c '%s %y %n' >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

FORCE:
