# make mpi         install Open MPI, and build the module that `mpirun -n N bricks train` loads
# make check-mpi   train on one, two and three ranks, on loopback
# A plain `make` builds the module too if Open MPI is there. `make MPI=` leaves it out.

MPI ?= $(shell command -v mpicc)
MPI_MODULE := $(if $(MPI),$(BUILD)/bricks-mpi.so)
MPI_INCLUDES = $(patsubst -I%,-isystem %,$(shell $(MPI) --showme:compile))

all: $(MPI_MODULE)
$(BUILD)/bricks: LDFLAGS += -Wl,-rpath,'$$ORIGIN:$$ORIGIN/../lib/bricks'

$(BUILD)/bricks-mpi.so: cli/mpi/mpi.c cli/ranks.h include/bricks/ranks.h
	@mkdir -p $(@D)
	@$(COMPILE) $(MPI_INCLUDES) -shared $< $(shell $(MPI) --showme:link) -o $@

.PHONY: mpi check-mpi
mpi:
	@scripts/install-packages build mpi
	+@$(IN_PARALLEL) all

TEST_ALL += check-mpi
check-mpi: $(BUILD)/bricks $(BUILD)/bricks-mpi.so
	@tests/mpi.sh $<

$(BUILD)/tidy/cli/mpi/mpi.c: LANGUAGE += $(MPI_INCLUDES)
