"""`dremlin load` of .xlsx files."""

import zipfile

import pytest

from command import failure, output, run

MEMBERS = {
    "workbook.xml": """<workbook xmlns:r="r"><sheets>
        <sheet name="Old" state="hidden" r:id="b"/>
        <sheet name="Trees" r:id="a"/><sheet name="Side notes" r:id="b"/></sheets></workbook>""",
    "_rels/workbook.xml.rels": """<Relationships>
        <Relationship Id="a" Target="trees.xml"/><Relationship Id="b" Target="/xl/notes.xml"/>
        </Relationships>""",
    "sharedStrings.xml": """<sst><si><t>tree</t></si><si><t>planted</t></si><si><t>height</t></si>
        <si><r><t>ash, </t></r><r><t>"old"</t></r></si></sst>""",
    "styles.xml": """<styleSheet>
        <numFmts><numFmt numFmtId="164" formatCode='0.0" yards"'/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs>
        </styleSheet>""",
    "trees.xml": """<worksheet><sheetData>
        <row r="1"><c r="B1" t="inlineStr"><is><t>Our trees</t></is></c></row>
        <row r="3"><c r="B3" t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="s"><v>2</v></c></row>
        <row><c r="B4" t="s"><v>3</v></c><c s="1"><v>45293</v></c><c s="2"><v>1.234</v></c></row>
        <row><c r="B5" t="str"><v>elm</v></c><c r="D5" t="e"><v>#N/A</v></c></row>
        </sheetData></worksheet>""",
    "notes.xml": """<x:worksheet xmlns:x="x"><x:sheetData>
        <x:row><x:c t="str"><x:v>done</x:v></x:c></x:row>
        <x:row><x:c t="b"><x:v>1</x:v></x:c></x:row>
        </x:sheetData></x:worksheet>""",
}


def load_command(project, tmp_path, members):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as workbook:
        for name, xml in members.items():
            workbook.writestr(f"xl/{name}", xml)
    client = ["--endpoint", project.server.url, "--project", project.id]
    return ["load", *client, "--replace", "d.t", tmp_path / "a.xlsx"]


@pytest.fixture
def load(project, tmp_path):
    return load_command(project, tmp_path, MEMBERS)


def test_the_first_visible_sheet(load, files):
    assert "For Side notes, set --range" in run(*load).stderr
    assert files.records() == [
        {"tree": 'ash, "old"', "planted": "2024-01-02", "height": 1.234},
        {"tree": "elm", "planted": None, "height": None},
    ]


def test_ranges(load, files):
    output(*load, "--range", "'Side notes'")
    assert files.records() == [{"done": True}]
    output(*load, "--range", "Trees!C3:C4")
    assert files.records() == [{"planted": "2024-01-02"}]
    assert "The sheets are: Trees, Side notes" in failure(*load, "--range", "Shrubs")


@pytest.mark.parametrize("options", [[], ["--decimal-mark", ","]])
def test_a_number_keeps_its_point_beside_texts_with_decimal_commas(
    project, files, tmp_path, options
):
    def row(*texts, number=None):
        cells = "".join(f'<c t="str"><v>{text}</v></c>' for text in texts)
        return f"<row>{cells}{f'<c><v>{number}</v></c>' if number else ''}</row>"

    rows = row("price", "count", "weight") + row("1.234,5", "1.200", number=1.234)
    sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    done = run(*load_command(project, tmp_path, MEMBERS | {"trees.xml": sheet}), *options)
    count = 1200 if options else "1.200"
    assert files.records() == [{"price": 1234.5, "count": count, "weight": 1.234}]
    assert ("Set --decimal-mark" in done.stderr) == (not options)


@pytest.mark.parametrize(
    ("style", "cells", "texts"),
    [
        ('numFmtId="14"', ["2958465", "2958466"], ["9999-12-31", "2958466"]),
        ('numFmtId="0"', ["1.1000000000000001", "1234567890.1199999"], ["1.1", "1234567890.12"]),
        ('numFmtId="0"', ["7.0000000000000007E-2", "9" * 20], ["0.07", "9" * 20]),
        ('numFmtId="46"', ["0.5", "1.5", "-0.25"], ["12:00:00", "36:00:00", "-06:00:00"]),
        ('numFmtId="164"', ["0.5", "1.5"], ["12:00:00", "36:00:00"]),
        ("", ["a_x000A_b_x005F_x000D_", "_xD83D__xDE00__xD83D_"], ["a\nb_x000D_", "😀_xD83D_"]),
    ],
)
def test_the_text_of_cells(project, files, tmp_path, style, cells, texts):
    styles = f"""<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[h]:mm"/></numFmts>
        <cellXfs><xf {style}/></cellXfs></styleSheet>"""
    rows = "".join(f'<row><c t="{"n" if style else "str"}"><v>{v}</v></c></row>' for v in cells)
    sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    load = load_command(project, tmp_path, MEMBERS | {"trees.xml": sheet, "styles.xml": styles})
    output(*load, "--schema", "v:STRING", "--skip-leading-rows", "0")
    assert files.records() == [{"v": text} for text in texts]
