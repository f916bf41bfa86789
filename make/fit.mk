# make bench-fit   time the fitting of a million triangles against assimp's loading of them

.PHONY: bench-fit
bench-fit: $(BUILD)/bench/fit
	@$< $(BUILD)/bench

$(BUILD)/bench/fit: $(BUILD)/bench/fit.o $(BUILD)/cli/bench/mesh.o $(BUILD)/libbricks.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

-include $(BUILD)/bench/fit.d
