"""sdkconfig.py IDF_PATH OUTPUT: writes the sdkconfig.h of this project, for type-checking it.

It fails if ESP-IDF's own Kconfig files do not take every line of sdkconfig.defaults.
"""

import os
import sys
from pathlib import Path

import kconfiglib  # type: ignore[import]


class Kconfig(kconfiglib.Kconfig):  # type: ignore[misc]
    """ESP-IDF's dialect, in which a menu may have help too."""

    def _parse_help(self, node: kconfiglib.MenuNode) -> None:
        node.help = None
        super()._parse_help(node)


def read_kconfig(idf: Path, folder: Path) -> Kconfig:
    os.environ.update(IDF_PATH=str(idf), IDF_TARGET="esp32s2", IDF_TOOLCHAIN="gcc")
    for suffix, name in ("", "Kconfig"), ("_PROJBUILD", "Kconfig.projbuild"):
        listing = folder / name
        files = sorted(idf.glob(f"components/*/{name}"))
        listing.write_text("".join(f'source "{file}"\n' for file in files))
        os.environ[f"COMPONENT_KCONFIGS{suffix}_SOURCE_FILE"] = str(listing)
    return Kconfig(str(idf / "Kconfig"), warn=False)


def main(idf: Path, output: Path) -> None:
    config = read_kconfig(idf, output.parent)
    defaults = Path(__file__).parent.parent / "sdkconfig.defaults"
    config.load_config(str(defaults))
    for line in defaults.read_text().splitlines():
        if line.startswith("CONFIG_"):
            name, value = line.removeprefix("CONFIG_").split("=")
            symbol = config.syms.get(name)
            if not symbol or not symbol.nodes or symbol.str_value != value.strip('"'):
                sys.exit(f"{defaults}: ESP-IDF does not take {line}")
    config.write_autoconf(str(output))


main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
