"""Usage: python -m scripts.vectors"""

from scripts.vectors.files import FOLDER, files

for name, data in files().items():
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    (FOLDER / name).write_bytes(data)
    print(f"{name}: {len(data)} bytes")
