CLUSTER := $(BUILD)/cluster
# Installed, these would start daemons now and at every boot. So they are only unpacked.
SERVER_PACKAGES := openssh-server munge slurmctld slurmd slurm-client
FRAME_PACKAGES := pandas pyarrow-core r-readr r-arrow

.PHONY: cluster-deps cluster-libraries check-cluster

cluster-deps: cluster-libraries $(CLUSTER)/servers $(CLUSTER)/frames

cluster-libraries: | $(filter deps,$(MAKECMDGOALS))
	scripts/install-packages iproute2 openssh-client libwrap0 slurm-wlm-basic-plugins

$(CLUSTER)/servers: | cluster-libraries
	$(RM) -r $@.new && mkdir -p $@.new
	cd $@.new && apt-get download -qq $(SERVER_PACKAGES)
	for package in $@.new/*.deb; do dpkg-deb -x $$package $@.new && rm $$package || exit; done
	mv $@.new $@

$(CLUSTER)/frames:
	micromamba create -y -q -p $(abspath $@) --override-channels -c conda-forge $(FRAME_PACKAGES) || \
	  { $(RM) -r $@; exit 1; }

check-cluster: all $(GENERATE) | $(filter cluster-deps,$(MAKECMDGOALS))
	FANFOLD_BUILD=$(abspath $(BUILD)) tests/cluster/isolate bats tests/cluster
