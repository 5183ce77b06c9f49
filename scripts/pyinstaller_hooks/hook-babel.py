"""In place of PyInstaller's own hook, which takes a thousand locales to unpack at every start."""

from babel import localedata
from PyInstaller.utils.hooks import collect_data_files

from p2p_sequence.language import languages, speaking
from p2p_sequence.language.formats import listed

for tag in languages():
    with speaking(tag):
        listed("ab")

# Using a locale has loaded it, and all those that it inherits from.
_needed = ["global.dat", *(f"locale-data/{name}.dat" for name in localedata._cache)]
datas = collect_data_files("babel", includes=_needed)
hiddenimports = ["babel.dates", "babel.localedata", "babel.plural", "babel.numbers"]
