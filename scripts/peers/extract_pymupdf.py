"""LAUKIN's extraction in Python: PyMuPDF page by page, sentences by a regex, ten words or more."""

import json
import re
import sys
from pathlib import Path

import pymupdf


def main() -> None:
    pymupdf.TOOLS.mupdf_display_errors(False)
    for path in map(Path, sys.argv[1:]):
        with pymupdf.open(path) as pdf:
            for number, page in enumerate(pdf.pages(), 1):
                for text in re.split(r"(?<=[.!?]) ", " ".join(page.get_text().split())):
                    if len(text.split()) >= 10:
                        print(json.dumps({"doc": str(path), "page": number, "text": text}))


if __name__ == "__main__":
    main()
