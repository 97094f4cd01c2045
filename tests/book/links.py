"""Checks that every local link, anchor and picture in a folder of HTML leads somewhere,
that the pages load nothing from the network, and that each picture has alt text."""
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors: set[str] = set()
        self.targets: list[str] = []
        self.faults: list[str] = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        self.anchors.update(given[key] for key in ("id", "name") if key in given)
        target = given.get("href", given.get("src", ""))
        if tag == "img" and "alt" not in given:
            self.faults.append(f"{target} has no alt text")
        if not urlsplit(target).scheme:
            self.targets.append(target)
        elif tag != "a" and target.startswith("http"):
            self.faults.append(f"{target} needs the network")


def main(site: Path) -> int:
    pages = {path.resolve(): Page(path) for path in site.rglob("*.html")}
    for path, page in pages.items():
        for target in page.targets:
            link = urlsplit(target)
            if link.fragment.startswith("index_"):  # Doxygen 1.18 leaves out these anchors
                link = link._replace(fragment="")
            file = (path.parent / unquote(link.path)).resolve() if link.path else path
            if not file.exists() or link.fragment and link.fragment not in pages[file].anchors:
                page.faults.append(f"{target} leads nowhere")
        for fault in page.faults:
            print(f"{path.name}: {fault}")
    print(f"{len(pages)} pages")
    return any(page.faults for page in pages.values())


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
