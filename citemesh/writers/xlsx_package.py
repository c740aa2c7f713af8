"""An .xlsx file as a zip of XML parts. A part that nobody edits is copied as it is.

Libraries that load and save a workbook drop what they do not know, and formulas' values.
"""

import posixpath
import shutil
import zipfile
from itertools import count
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

from lxml import etree

Element = Any

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
LINK_ID = f"{{{OFFICE}}}id"
WORKBOOK = "xl/workbook.xml"

_LINKS = "http://schemas.openxmlformats.org/package/2006/relationships"
_TYPES = "[Content_Types].xml"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"


class Package:
    def __init__(self, content: IO[bytes]) -> None:
        self._archive = zipfile.ZipFile(content)
        self._names = set(self._archive.namelist())
        self._parts: dict[str, Element] = {}
        self._numbers = count(1)

    def is_plain_xlsx(self) -> bool:
        """Not so with macros, as a template, or in the strict dialect."""
        return (
            self._names >= {_TYPES, WORKBOOK}
            and _TYPE.format("sheet.main") in self.part(_TYPES).xpath("*/@ContentType")
            and bool(self.linked(WORKBOOK, "styles"))
        )

    def part(self, name: str) -> Element:
        """Changes to it are saved."""
        if name not in self._parts:
            parser = etree.XMLParser(resolve_entities=False)
            self._parts[name] = etree.fromstring(self._archive.read(name), parser)
        return self._parts[name]

    def linked(self, name: str, kind: str) -> dict[str, str]:
        """The parts of one kind that a part links to, by the link's id."""
        folder = posixpath.dirname(f"/{name}")
        return {
            link.get("Id"): posixpath.normpath(
                posixpath.join(folder, unquote(link.get("Target")))
            ).lstrip("/")
            for link in self._links(name)
            if link.get("Type") == f"{OFFICE}/{kind}"
        }

    def link(self, name: str, kind: str, target: str, **attributes: str) -> str:
        links = self._links(name)
        link_id = f"rId{next(self._numbers)}"
        taken = () if _links_of(name) not in self._names else links.xpath("*/@Id")
        while link_id in taken:
            link_id = f"rId{next(self._numbers)}"
        attributes |= {"Id": link_id, "Type": f"{OFFICE}/{kind}", "Target": target}
        etree.SubElement(links, f"{{{_LINKS}}}Relationship", attributes)
        return link_id

    def sheet_part(self, title: str) -> str:
        sheets = self.part(WORKBOOK).find(f"{MAIN}sheets")
        sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
        return self.linked(WORKBOOK, "worksheet")[sheet.get(LINK_ID)]

    def add_sheet(self, title: str) -> str:
        """It goes last, as named ranges know their sheets by place. Returns its part's name."""
        sheets = self.part(WORKBOOK).find(f"{MAIN}sheets")
        taken = {sheet.get("name").lower() for sheet in sheets}
        titles = (f"{title}{number or ''}" for number in range(len(taken) + 1))
        title = next(title for title in titles if title.lower() not in taken)
        number = max(int(sheet.get("sheetId")) for sheet in sheets) + 1
        while (name := f"xl/worksheets/sheet{number}.xml") in self._names:
            number += 1
        link_id = self.link(WORKBOOK, "worksheet", name.removeprefix("xl/"))
        add(sheets, "sheet", name=title, sheetId=number).set(LINK_ID, link_id)
        add(
            self.part(_TYPES),
            "Override",
            PartName=f"/{name}",
            ContentType=_TYPE.format("worksheet"),
        )
        self._parts[name] = etree.Element(f"{MAIN}worksheet", nsmap={None: MAIN[1:-1], "r": OFFICE})
        return name

    def save(self, path: Path) -> None:
        with path.open("wb") as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as saved:
            for name in dict.fromkeys([*self._archive.namelist(), *self._parts]):
                if name not in self._parts:
                    with self._archive.open(name) as source, saved.open(name, "w") as copy:
                        shutil.copyfileobj(source, copy)
                elif name in self._names or len(self._parts[name]):
                    xml = etree.tostring(self._parts[name], encoding="UTF-8", standalone=True)
                    saved.writestr(name, xml)

    def _links(self, name: str) -> Element:
        name = _links_of(name)
        if name not in self._names and name not in self._parts:
            self._parts[name] = etree.Element(f"{{{_LINKS}}}Relationships", nsmap={None: _LINKS})
        return self.part(name)


def _links_of(name: str) -> str:
    folder, file = posixpath.split(name)
    return f"{folder}/_rels/{file}.rels"


def add(parent: Element, tag: str, **attributes: object) -> Element:
    """A last child, in its parent's namespace."""
    namespace = parent.tag[: parent.tag.index("}") + 1]
    return etree.SubElement(parent, namespace + tag, {k: str(v) for k, v in attributes.items()})
