# make install [PREFIX=/usr/local] [DESTDIR=]   and `make uninstall`
#     PYTHON= leaves the Python package out, and PLAYGROUND= the playground
# make deb                                      a Debian package, in build/
# make check-install                            both, from a clone of this repository's last commit

PREFIX ?= /usr/local
PLAYGROUND ?= web
VERSION := $(shell sed -n 's/.*BK_VERSION "\(.*\)"/\1/p' include/bricks/version.h)
SONAME := libbricks.so.$(basename $(VERSION))
PUBLIC_HEADERS := $(wildcard include/bricks/*.h)
DESCRIBE := $(call objects,$(wildcard packaging/*.c))
ROOT = $(DESTDIR)$(PREFIX)
COPY := install -D -m 644

# Where that Python looks, under this prefix.
PYTHON_LIB = lib/$(shell $(PYTHON) -c 'import sys; print("python%d.%d" % sys.version_info[:2])')
PYTHON_PLACE_/usr := lib/python3/dist-packages
PYTHON_PLACE_/usr/local = $(PYTHON_LIB)/dist-packages
PYTHON_PLACE = $(or $(PYTHON_PLACE_$(PREFIX:/=)),$(PYTHON_LIB)/site-packages)

# Only the names in the public headers are exported.
$(BUILD)/libbricks.map: $(PUBLIC_HEADERS)
	@mkdir -p $(@D)
	@{ echo '{ global:'; grep -ohw 'bk_[a-z0-9_]*' $^ | sort -u | sed 's/$$/;/'; \
		echo 'local: *; };'; } >$@

$(BUILD)/$(SONAME): $(BUILD)/libbricks.a $(BUILD)/libbricks.map
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),-z,defs,-Bsymbolic-functions \
		-Wl,--version-script=$(word 2,$^),--undefined-version \
		-Wl,--whole-archive $< -Wl,--no-whole-archive $(LIBS) -o $@

$(BUILD)/packaging/describe: $(DESCRIBE) $(filter-out %/cli/options.o,$(COMMAND)) $(BUILD)/libbricks.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/packaging/manual.txt $(BUILD)/packaging/completion.txt: $(BUILD)/packaging/describe
	@$< $(basename $(@F)) >$@

.PHONY: install install-files uninstall deb check-install
install:
	@scripts/install-packages build $(if $(PYTHON),python)
	+@$(if $(PLAYGROUND),$(MAKE) web)
	+@$(IN_PARALLEL) install-files
	@[ -n '$(DESTDIR)' ] || [ "$$(id -u)" != 0 ] || /sbin/ldconfig
	@echo 'Installed Bricks $(VERSION) in $(ROOT)'
	@$(if $(PYTHON),echo 'Its Python package is in $(ROOT)/$(PYTHON_PLACE)')

install-files: all $(BUILD)/$(SONAME) $(BUILD)/packaging/manual.txt $(BUILD)/packaging/completion.txt
	@case '$(PREFIX)' in /*) ;; *) echo 'PREFIX must start with /, not $(PREFIX)' >&2; exit 1 ;; esac
	@install -D $(BUILD)/bricks '$(ROOT)/bin/bricks'
	@$(COPY) -t '$(ROOT)/lib' $(BUILD)/libbricks.a $(BUILD)/$(SONAME)
	@$(if $(MPI),$(COPY) -t '$(ROOT)/lib/bricks' $(MPI_MODULE))
	@ln -sf $(SONAME) '$(ROOT)/lib/libbricks.so'
	@$(COPY) -t '$(ROOT)/include/bricks' $(PUBLIC_HEADERS)
	@printf '%s\n' 'prefix=$(subst $() ,\ ,$(PREFIX))' 'Name: bricks' 'Version: $(VERSION)' \
		'Description: Neural cellular automata for smart cellular bricks' \
		'Cflags: -I$${prefix}/include' 'Libs: -L$${prefix}/lib -lbricks' \
		'Libs.private: $(LIBS)' | $(COPY) /dev/stdin '$(ROOT)/lib/pkgconfig/bricks.pc'
	@$(COPY) $(BUILD)/packaging/manual.txt '$(ROOT)/share/man/man1/bricks.1'
	@$(COPY) $(BUILD)/packaging/completion.txt '$(ROOT)/share/bash-completion/completions/bricks'
	@$(COPY) LICENSE '$(ROOT)/share/doc/bricks/copyright'
	@$(COPY) -t '$(ROOT)/share/doc/bricks' README.md CHANGELOG.md
	@$(COPY) -t '$(ROOT)/share/doc/bricks/docs' $(wildcard docs/*.*)
	@$(COPY) -t '$(ROOT)/share/doc/bricks/examples' $(wildcard examples/*.*)
	@$(if $(PLAYGROUND),$(COPY) -t '$(ROOT)/share/bricks/web' $(BUILD)/web/*.*)
	@$(if $(PYTHON),$(COPY) -t '$(ROOT)/$(PYTHON_PLACE)/bricks' $(PYTHON_PACKAGE))
	@$(if $(PYTHON),ln -sf ../../../$(SONAME) '$(ROOT)/$(PYTHON_PLACE)/bricks/libbricks.so')

uninstall:
	@rm -rf $(foreach path,bin/bricks lib/bricks lib/libbricks.a lib/libbricks.so lib/$(SONAME) include/bricks \
		lib/pkgconfig/bricks.pc share/man/man1/bricks.1 share/bash-completion/completions/bricks \
		share/doc/bricks share/bricks $(if $(PYTHON),$(PYTHON_PLACE)/bricks),'$(ROOT)/$(path)')

deb:
	@scripts/install-packages build python deb
	+@$(if $(PLAYGROUND),$(MAKE) web)
	@rm -rf $(BUILD)/deb
	+@umask 022 && $(IN_PARALLEL) install-files PREFIX=/usr DESTDIR='$(abspath $(BUILD))/deb/debian/bricks'
	@packaging/make-deb $(BUILD)/deb $(VERSION)

TEST_ALL += check-install
check-install:
	@tests/install.sh

LINTERS += lint-packaging
.PHONY: lint-packaging
lint-packaging: $(BUILD)/packaging/manual.txt $(BUILD)/packaging/completion.txt
	@mandoc -T lint -W error $<
	@shellcheck $(word 2,$^) packaging/make-deb tests/*.sh

-include $(DESCRIBE:.o=.d)
