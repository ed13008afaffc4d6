import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from symevidence.errors import InputError
from symevidence.scan import scan


def pdf(*pages, trailer=""):
    """A PDF of pages of lines, in which ^5^ is a superscript."""

    def drawn(line):
        pieces = line.replace("(", r"\(").replace(")", r"\)").split("^")
        fonts = ("/F 10 Tf 0 Ts", "/F 7 Tf 4 Ts")
        return " ".join(f"{fonts[at % 2]} ({piece}) Tj" for at, piece in enumerate(pieces)) + " T*"

    font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for lines in pages:
        stream = f"BT 14 TL 50 750 Td {' '.join(map(drawn, lines))} ET"
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources {font} {contents} >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF".encode()


def test_pdf_superscripts_are_powers_and_note_marks(paper, found):
    file = paper(pdf(["t(48) = 6.10, BF10 = 8.4 x 10^4^ and", "t(48) = 2.50, BF10 = 2.55^3^."]), ".pdf")
    assert found(file) == [("8.4 × 10^4", "6.10"), ("2.55", "2.50")]


def test_pdf_note_marks_after_punctuation_are_not_decimals(paper, found):
    lines = ["t(48) = 3.20, BF10 = 13.^1^ So, t(48) = 3.21,^2^ BF10 = 14,^3^ and so on."]
    assert found(paper(pdf(lines), ".pdf")) == [("13", "3.20"), ("14", "3.21")]


def test_latex_footnotes_stand_apart(paper, found):
    text = r"$t(48) = 2.50$,\footnote{A pilot gave $BF_{01} = 4$.} $BF_{10} = 2.55$."
    assert found(paper(text, ".tex")) == [("2.55", "2.50"), ("4", None)]


def test_word_with_a_damaged_stream(tmp_path):
    docx.Document().save(file := tmp_path / "paper.docx")
    content = bytearray(file.read_bytes())
    content[content.index(b"PK\x01\x02") + 10] = 12  # the method of compression is now bzip2
    file.write_bytes(content)
    with pytest.raises(InputError, match=r"paper\.docx: damaged"):
        scan(file)


def test_pdf_result_across_pages(paper, found, read):
    pages = [["Short title 1", "Some text.", "Recall rose, t(48) = 2.50, BF10 =", "1"]]
    pages.append(["Short title 2", "2.55, and so on.", "Speed rose, t(30) = 1.10, BF10 = 0.33.", "2"])
    file = paper(pdf(*pages), ".pdf")
    assert found(file) == [("2.55", "2.50"), ("0.33", "1.10")]
    assert [finding.place for finding in read(file).findings] == ["page 1", "page 2"]


def test_pdf_formulas_as_tex_sets_them(paper):
    lines = ["It rose, t(23) = 6.10, BF10 = 6, 159.64, and F(1, 1, 199) = 4.00, p = .046.", "Effect F df GG"]
    lines += ["1 df GG", "2 p", "Item 0.23 1 51 .633"]
    outcomes = scan(paper(pdf(lines), ".pdf"))
    assert [(o.printed, o.verdict in ("holds", "consistent")) for o in outcomes] == [
        ("6,159.64", True),
        (".046", True),
        (".633", True),
    ]


def test_pdf_line_numbers_are_not_values(paper, found):
    lines = ["Results", "Recall rose, t(48) =", "2.50, BF10 =", "2.55, and", "so did", "speed."]
    file = paper(pdf([f"{number} {line}" for number, line in enumerate(lines, 118)]), ".pdf")
    assert found(file) == [("2.55", "2.50")]


def test_pdf_page_without_text_is_named(paper):
    with pytest.warns(UserWarning, match="no text on page 2"):
        assert [outcome.printed for outcome in scan(paper(pdf(["BF10 = 2.55"], []), ".pdf"))] == ["2.55"]


def test_word(tmp_path, found, read):
    document = docx.Document()
    paragraph = document.add_paragraph("Recall rose, t(48) = 6.10, BF")
    paragraph.add_run("10").font.subscript = True
    paragraph.add_run(" = 8.4 × 10")
    for piece in "−", "1", "4":
        paragraph.add_run(piece).font.superscript = True
    table = document.add_table(2, 4)
    for at, text in enumerate(["Task", "t", "df", "BF10", "Speed", "1.10", "30", "0.33"]):
        table.cell(*divmod(at, 4)).text = text
    tracked = document.add_paragraph("t(48) = 2.50, ")._p
    for xml in (
        "<w:del {}><w:r><w:delText>BF10 = 9</w:delText></w:r></w:del>",
        "<w:ins {}><m:oMath><m:r><m:t>BF10=2.55</m:t></m:r></m:oMath></w:ins>",
    ):
        tracked.append(parse_xml(xml.format(nsdecls("w", "m"))))
    note = '<w:footnote w:id="1"><w:p><w:r><w:t>BF01 = 4</w:t></w:r></w:p></w:footnote>'
    xml = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>"
    notes = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml.encode())
    document.part.relate_to(notes, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(file := tmp_path / "paper.DOCX")
    assert found(file) == [("8.4 × 10^-14", "6.10"), ("0.33", "1.10"), ("2.55", "2.50"), ("4", None)]
    places = [finding.place for finding in read(file).findings]
    assert places == ["paragraph 1", "table 1, row 2", "paragraph 2", "footnote 1"]


def word_file(tmp_path, *pieces, document=None):
    """A document of one paragraph. A piece is text, or XML with {} for its namespaces."""
    document = document or docx.Document()
    paragraph = document.add_paragraph()
    for piece in pieces:
        if piece.startswith("<"):
            paragraph._p.append(parse_xml(piece.format(nsdecls("w", "m"))))
        else:
            paragraph.add_run(piece)
    document.save(file := tmp_path / "paper.docx")
    return file


def test_a_text_box_stands_apart_from_its_sentence(tmp_path, found):
    box = "<w:txbxContent><w:p><w:r><w:t>t(9) = 1.00, BF10 = 0.47</w:t></w:r></w:p></w:txbxContent>"
    file = word_file(tmp_path, "t(48) = 2.50, BF10 = 2.", f"<w:r {{}}><w:pict>{box}</w:pict></w:r>", "55.")
    assert found(file) == [("2.55", "2.50"), ("0.47", "1.00")]


@pytest.mark.parametrize(
    ("setting", "printed"),
    [
        ("<w:vanish/>", "2.55"),
        ('<w:vanish w:val="0"/>', "92.55"),
        ('<w:rStyle w:val="Aside"/>', "2.55"),
        ('<w:rStyle w:val="Aside"/><w:vanish w:val="false"/>', "92.55"),
    ],
)
def test_hidden_text_is_not_read(tmp_path, found, setting, printed):
    document = docx.Document()
    hidden, aside = (document.styles.add_style(name, WD_STYLE_TYPE.CHARACTER) for name in ("Hidden", "Aside"))
    hidden.font.hidden, aside.base_style = True, hidden
    run = f"<w:r {{}}><w:rPr>{setting}</w:rPr><w:t>9</w:t></w:r>"
    file = word_file(tmp_path, "t(48) = 2.50, BF10 = ", run, "2.55.", document=document)
    assert found(file) == [(printed, "2.50")]


@pytest.mark.parametrize("brackets", ["", '<m:begChr m:val="["/><m:endChr m:val="]"/>'])
def test_an_equation_keeps_the_comma_between_its_degrees_of_freedom(tmp_path, brackets):
    degrees = "".join(f"<m:e><m:r><m:t>{df}</m:t></m:r></m:e>" for df in (2, 97))
    delimited = f'<m:d><m:dPr>{brackets}<m:sepChr m:val=","/></m:dPr>{degrees}</m:d>'
    equation = f"<m:oMath {{}}><m:r><m:t>F</m:t></m:r>{delimited}</m:oMath>"
    (outcome,) = scan(word_file(tmp_path, equation, " = 3.50, p = .034"))
    assert outcome.verdict == "holds"  # (1 + 2F/97)^(-97/2) = 0.03407


LOCKED = f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>"


@pytest.mark.parametrize(
    ("content", "suffix", "cause"),
    [
        (pdf([]), ".pdf", "has no text"),
        (pdf(["BF10 = 2"], trailer=LOCKED), ".pdf", "encrypted"),
        (b"%PDF-1.4 and no more", ".pdf", "damaged"),
        (b"", ".docx", "not a Word document"),
        (b"PK\x05\x06" + bytes(18), ".docx", "not a Word document"),
        (b"PK\x05\x06" + bytes(8) + b"\xff" * 8 + bytes(2), ".docx", "not a Word document"),
        ("R² = .2".encode("cp1252"), ".txt", "not UTF-8"),
        ("BF10 = 2".encode("utf-16-le"), ".md", "not UTF-8"),
        (b"BF10 = 2", ".rtf", "not a kind of file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_the_cause(paper, content, suffix, cause):
    with pytest.raises(InputError, match=cause):
        scan(paper(content, suffix))


def test_folders(tmp_path):
    with pytest.raises(InputError, match=r"holds no \.txt"):
        scan(tmp_path)
    for name in "a.txt", "sub/b.TEX", "data.csv", ".git/c.md", "~$a.docx":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\ufeffBF10 = 2", encoding="utf-8")
    for name in "a.doc", "old.doc":
        (tmp_path / name).touch()
    errors = []
    outcomes = scan([tmp_path, tmp_path / "a.txt"], on_unreadable=errors.append)
    assert ["old.doc: not a kind" in str(error) for error in errors] == [True]
    assert [(outcome.id, outcome.source.name) for outcome in outcomes] == [
        ("bf-1", "a.txt"),
        ("bf-1", "b.TEX"),
    ]


@pytest.mark.parametrize(
    ("line", "printed", "verdict"),
    [
        ("t(23) = 6.10, BF10 = 6, 160. So", "6,160", "consistent"),
        ("t(23) = 9.00, BF10 = 2, 297, 117.0, and", "2,297,117.0", "consistent"),
        ("t(23) = 6.10, BF10 > 1, 000).", "> 1,000", "consistent"),
        ("t(23) = 6.10, BF10 = 6, 160, and 12, respectively", "12", "undecided"),
        ("t(1, 199) = 3.00, BF10 = 2.85.", "2.85", "consistent"),
        ("t(1, 199) = 3.00, BF10 = 6.06.", "6.06", "consistent"),  # n = 200
        ("t(1, 199) = 3.00, p = .0028.", ".0028", "holds"),
    ],
)
def test_pdf_thousands_as_tex_spaces_them(paper, line, printed, verdict):
    """The values are from BayesFactor's ttest.tstat."""
    outcome = scan(paper(pdf([line]), ".pdf"))[-1]
    assert (outcome.printed, outcome.verdict) == (printed, verdict)


def test_word_cell_whose_span_has_no_value(tmp_path, found):
    document = docx.Document()
    cell = document.add_table(1, 1).cell(0, 0)
    cell.text = "t(48) = 2.50, BF10 = 2.55"
    cell._tc.tcPr.append(parse_xml(f"<w:gridSpan {nsdecls('w')}/>"))
    document.save(file := tmp_path / "paper.docx")
    assert found(file) == [("2.55", "2.50")]
