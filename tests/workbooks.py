"""The smallest .xlsx and .ods files that hold given cells."""

import io
import zipfile
from xml.sax.saxutils import escape

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def xlsx(**sheets):
    """Each sheet is a list of rows, whose cells are text, numbers or None."""

    def cell(value, place):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return "" if value is None else f'<c r="{place}"><v>{value!r}</v></c>'

    def row(values, number):
        cells = (cell(value, f"{chr(65 + at)}{number}") for at, value in enumerate(values))
        return f'<row r="{number}">{"".join(cells)}</row>'

    def links(kind, targets):
        each = (f'<Relationship Id="{t}" Type="{OFFICE}/{kind}" Target="{t}"/>' for t in targets)
        return f'<Relationships xmlns="{PACKAGE}">{"".join(each)}</Relationships>'

    files = [f"worksheets/{name}.xml" for name in sheets]
    listed = "".join(f'<sheet name="{name}" r:id="worksheets/{name}.xml"/>' for name in sheets)
    parts = {
        "_rels/.rels": links("officeDocument", ["xl/workbook.xml"]),
        "xl/workbook.xml": f'<workbook xmlns:r="{OFFICE}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": links("worksheet", files),
    }
    for file, rows in zip(files, sheets.values(), strict=True):
        body = "".join(row(values, at + 1) for at, values in enumerate(rows))
        parts[f"xl/{file}"] = f"<worksheet><sheetData>{body}</sheetData></worksheet>"
    return zipped(parts)


def ods(**sheets):
    """As `xlsx`."""

    def element(name, content, attributes=""):
        return f"<table:{name}{attributes}>{content}</table:{name}>"

    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{escape(value)}</text:p>"
            return element("table-cell", text, ' office:value-type="string"')
        number = f' office:value-type="float" office:value="{value!r}"'
        return element("table-cell", "", "" if value is None else number)

    def table(name, rows):
        body = "".join(element("table-row", "".join(map(cell, row or [None]))) for row in rows)
        return element("table", body, f' table:name="{name}"')

    tables = "".join(table(name, rows) for name, rows in sheets.items())
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{tables}</office:document-content>",
        }
    )
