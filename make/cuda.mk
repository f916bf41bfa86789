# make CUDA=1 [CUDA_ARCHS='80 90']                        with the cuda device; needs nvcc
# make CUDA=1 check-cuda                                  the GPU against the CPU
# make CUDA=1 bench-cuda DATA=FILE YARDSTICK=torch_nca.py beside PyTorch on the same GPU

NVCC ?= nvcc
CUDA_ARCHS ?= 80 90
CUDA_HOME ?= $(dir $(realpath $(shell command -v $(NVCC))))..
CUDA_DRIVER := $(BUILD)/src/nca/cuda/driver.o
CUDA_CHOICE := $(if $(filter 1,$(CUDA)),$(CUDA_ARCHS),none)

# Rewritten only when the choice changes.
.PHONY: bench-cuda cuda-choice
$(CUDA_DRIVER): $(BUILD)/cuda-choice.txt
$(BUILD)/cuda-choice.txt: cuda-choice
	@mkdir -p $(@D)
	@echo '$(CUDA_CHOICE)' | cmp -s - $@ || echo '$(CUDA_CHOICE)' >$@

# CUDA's runtime goes inside the object, so that the library links as it does without CUDA.
ifeq ($(CUDA),1)
$(CUDA_DRIVER): src/nca/cuda/driver.cu
	@mkdir -p $(@D)
	@echo "NVCC $<"
	@$(NVCC) -std=c++17 -O2 -Iinclude -Isrc --default-stream per-thread \
		-Xcompiler -fPIC,-fno-exceptions,-fno-threadsafe-statics,-Wall \
		$(foreach arch,$(CUDA_ARCHS),-gencode 'arch=compute_$(arch),code=[sm_$(arch),compute_$(arch)]') \
		-MMD -MP -MF $(@:.o=.d) -MT $@ -c $< -o $@.part
	@$(LD) -r --force-group-allocation $@.part -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib \
		-lcudart_static -o $@
	@objcopy --keep-global-symbol=bk_cuda_open $@
endif

$(BUILD)/bench/gpu: $(BUILD)/bench/gpu.o $(BUILD)/libbricks.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

TEST_ALL += $(BUILD)/bench/gpu
bench-cuda: $(BUILD)/bench/gpu
	@$< $(DATA) >$(BUILD)/bench/gpu.jsonl
	@python3 bench/gpu_yardstick.py $(YARDSTICK) $(DATA) $(BUILD)/bench/gpu.jsonl

-include $(BUILD)/bench/gpu.d
