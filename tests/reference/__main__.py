from tests.reference import PAGES

for file, page in PAGES.items():
    file.write_text(page())
