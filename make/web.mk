# make web          install the WebAssembly compiler and the npm packages, and build the playground
# make web-page     only build it, into build/web
# make check-web    its tests, in Chromium (CHROMIUM names another than the one on PATH)
# make lint-web     its type check and lint
# make bench-web    the browser's engine beside native 128-bit code, and its first load
# make docs-web     remake the README's screenshot

WEB := $(BUILD)/web
WASM := $(BUILD)/wasm
NPM := web/node_modules/.package-lock.json
NPM_BIN := web/node_modules/.bin
TYPESCRIPT := $(wildcard web/src/*.ts web/src/*/*.ts)

# The linker drops what no export reaches. Left out is what needs threads, processes or a library,
# and web/engine/platform stands in for it.
WASM_SOURCES := $(filter-out %/builtin.c %/archive_write.c %/labels_text.c %/load_dataset.c \
		src/shape/folder/% src/shape/mesh/load.c src/shape/mesh/mark.c, \
	$(wildcard $(patsubst %,src/%/*.c,cell kernel model repair shape shape/*))) \
	$(patsubst %,src/%.c,os/fail os/file os/text render/moment render/palette) \
	$(patsubst %,src/nca/%.c,assembly block engine run) \
	$(wildcard src/kernel/sets/wasm_*.c src/kernel/sets/portable_*.c web/engine/*.c web/engine/*/*.c)
WASM_OBJECTS := $(patsubst %.c,$(WASM)/%.o,$(WASM_SOURCES))
WASM_TARGET := --target=wasm32-wasi -msimd128 -mnontrapping-fptoint
WASM_FLAGS := $(WASM_TARGET) -std=c11 -D_GNU_SOURCE -Iinclude -Isrc $(WARNINGS) \
	-isystem $(WASM)/include -include web/engine/platform/posix.h
WASM_HEADERS := $(WASM)/include/.copied

.PHONY: web web-page check-web lint-web bench-web docs-web
TEST_ALL += check-web
LINTERS += lint-web

web:
	@scripts/install-packages build web
	+@$(IN_PARALLEL) web-page
	@echo "The page is in $(WEB). Open it with $(BUILD)/bricks play."

web-page: $(addprefix $(WEB)/,index.html icon.svg style.css main.js worker.js engine.wasm \
	classifier.safetensors repair.safetensors licences.txt) $(BUILD)/bricks

# The code is compiled against the libraries' own declarations, without the rest of /usr/include.
$(WASM_HEADERS):
	@mkdir -p $(@D)
	@cp $$(printf '#include <%s.h>\n' jansson zip | $(CC) -M -x c - | \
		grep -oE '[^ ]*/(jansson|zip)[a-z_]*\.h') $(@D)
	@touch $@

$(WASM_OBJECTS): $(WASM)/%.o: %.c $(WASM_HEADERS)
	@mkdir -p $(@D)
	@echo "CC $< (WebAssembly)"
	@clang $(WASM_FLAGS) $(if $(filter web/%,$<),-Wno-missing-prototypes) -O2 -ffp-contract=off \
		-MMD -MP -c $< -o $@

# With the stack first, an overflow traps and overwrites nothing.
$(WEB)/engine.wasm: $(WASM_OBJECTS)
	@mkdir -p $(@D)
	@clang $(WASM_TARGET) -mexec-model=reactor -Wl,--stack-first,-z,stack-size=2097152,--strip-all \
		$^ -o $@

$(NPM): web/package-lock.json
	cd web && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

BUNDLE = $(NPM_BIN)/esbuild $< --bundle --outfile=$@ --log-level=warning
FOR_BROWSERS := --minify --target=chrome105,firefox121,safari16.4
$(WEB)/main.js: web/src/main.ts $(TYPESCRIPT) $(NPM)
	@$(BUNDLE) $(FOR_BROWSERS)
$(WEB)/worker.js: web/src/worker/worker.ts $(TYPESCRIPT) $(NPM)
	@$(BUNDLE) $(FOR_BROWSERS)
$(WEB)/style.css: web/page/style.css $(wildcard web/page/*.css) $(NPM)
	@$(BUNDLE) $(FOR_BROWSERS)

$(WEB)/index.html $(WEB)/icon.svg: $(WEB)/%: web/page/%
	@install -D -m 644 $< $@
$(WEB)/%.safetensors: models/%.safetensors
	@install -D -m 644 $< $@

$(WEB)/licences.txt: LICENSE web/page/notice.txt $(NPM)
	@mkdir -p $(@D)
	@(cat web/page/notice.txt LICENSE; cd web/node_modules; \
		tail -v -n +1 three/LICENSE fflate/LICENSE @bjorn3/browser_wasi_shim/LICENSE-MIT) >$@

$(WASM)/tests/%.mjs: web/tests/%.ts $(wildcard web/tests/*.ts) $(TYPESCRIPT) $(NPM)
	@$(BUNDLE) --platform=node --format=esm \
		--alias:playwright-core=$(abspath web/node_modules/playwright-core/index.mjs) \
		--external:$(abspath web/node_modules/playwright-core/index.mjs)

IN_BROWSER = BRICKS=$(BUILD)/bricks node $(WASM)/tests/$(1).mjs

check-web: web-page $(WASM)/tests/page.mjs
	@$(call IN_BROWSER,page)

bench-web:
	@scripts/install-packages build web browser
	+@$(MAKE) web-page $(WASM)/tests/bench.mjs
	@$(call IN_BROWSER,bench)

docs-web:
	@scripts/install-packages build web browser screenshot
	+@$(MAKE) web-page $(WASM)/tests/screenshot.mjs
	@$(call IN_BROWSER,screenshot) $(WASM)/screenshot.png
	pngquant --force --speed 1 --output docs/playground.png $(WASM)/screenshot.png

lint-web: $(NPM) $(WASM_HEADERS)
	@$(NPM_BIN)/tsc -p web
	@cd web && node_modules/.bin/biome ci --error-on-warnings --colors=off
	@clang-tidy --quiet $(filter web/% src/kernel/sets/wasm_%,$(WASM_SOURCES)) -- $(WASM_FLAGS) \
		-Wno-missing-prototypes

-include $(wildcard $(WASM_OBJECTS:.o=.d))
