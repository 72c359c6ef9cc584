import io
import json

import docx
import pytest


def page(body, head=""):
    return f"<!doctype html><html><head><title>Jobs</title>{head}</head><body>{body}</body></html>"


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def pdf(*contents):
    """A PDF with one page for each content stream. PDFium rebuilds the missing table of offsets."""
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(contents)))
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(contents)}>>"]
    for n, content in enumerate(contents):
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}/Contents {4 + 2 * n} 0 R>>")
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode("cp1252")


TEXT = "BT /F 12 Tf 50 700 Td (Köchin gesucht) Tj 0 -20 Td (Ihre Aufgaben) Tj ET"
PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def test_text_is_kept_exactly(read):
    text = '["Chef" m/w/d]**Koch**, Tasks, Text\r\n\r\n  <b>x</b>\0\r\n'
    assert [(ad.id, ad.text) for ad in read("ad.txt", text.encode("utf-8-sig"))] == [("ad.txt", text)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_markdown_with_front_matter(read, newline):
    [ad] = read("ad.md", "---\ntitle: Cook\n---\n# Cook\n* C\\+\\+\n".replace("\n", newline))
    assert (ad.text, ad.meta) == ("Cook\n- C++", {"front_matter": "title: Cook"})


def test_a_job_posting_comes_before_the_visible_text(read, texts):
    posting = {"@type": "JobPosting", "title": "Engineer", "description": f"&lt;p&gt;{texts[1]}&lt;/p&gt;"}
    posting |= {"qualifications": "A degree in physics", "datePosted": "2024-03-01"}
    head = '<script type="application/ld+json">{broken</script>' + json_ld({"@graph": [{"@type": "WebSite"}, posting]})
    [ad] = read("ad.html", page(f"<p>{texts[2]}</p>", head))
    assert ad.text == f"Engineer\n\n{texts[1]}\n\nA degree in physics"
    assert ad.meta["datePosted"] == "2024-03-01"


def test_a_page_with_several_postings(read, texts):
    postings = [{"@type": "JobPosting", "description": text} for text in texts]
    assert [ad.text for ad in read("ads.html", page("", json_ld(postings)))] == texts


def test_microdata(read, texts):
    employer = f'<div itemscope itemprop="hiringOrganization"><p itemprop="description">{texts[2]}</p></div>'
    posting = f'<h1 itemprop="title">Engineer</h1>{employer}<div itemprop="description">{texts[1]}</div>'
    [ad] = read("ad.html", page(f'<div itemscope itemtype="https://schema.org/JobPosting">{posting}</div>'))
    assert ad.text == f"Engineer\n\n{texts[1]}"


def test_main_text_keeps_headings_and_short_lists_and_drops_menus(read, texts):
    menu = '<ul><li><a href="/">Home</a></li><li><a href="/about">About us</a></li></ul>'
    main = f"<h1>Engineer</h1><p>{texts[1]}</p><h3>We offer</h3><ul><li>Fruit</li><li>Bike</li></ul>"
    [ad] = read("ad.html", page(f"<nav>Log in</nav>{menu}<main>{main}</main><footer>Imprint</footer>"))
    assert ad.text == f"Engineer\n\n{texts[1]}\n\nWe offer\n- Fruit\n- Bike"


def test_a_page_is_never_garbled(read, texts):
    body = f"<p>{texts[2]}</p>"
    assert read("ad.html", page(body, '<meta charset="windows-1252">').encode("cp1252"))[0].text == texts[2]
    assert "--encoding cp1252" in read("ad.html", page(body).encode("cp1252"))[0].error


def test_pdf(read):
    [ad] = read("ad.pdf", pdf(TEXT, PICTURE))
    assert (ad.text, ad.meta) == ("Köchin gesucht\nIhre Aufgaben", {"pages_without_text": [2]})


def test_docx_with_a_list_and_a_table(read):
    document = docx.Document()
    document.add_heading("Köchin")
    document.add_table(1, 1).cell(0, 0).text = "Ihre Aufgaben"
    document.add_paragraph("Kochen\nund planen", style="List Bullet")
    file = io.BytesIO()
    document.save(file)
    assert read("ad.docx", file.getvalue())[0].text == "Köchin\nIhre Aufgaben\n- Kochen\nund planen"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", pdf(PICTURE), "scanned PDF"),
        ("stamped.pdf", pdf(f"{PICTURE} BT /F 9 Tf (Page 1) Tj ET"), "scanned PDF"),
        ("long.pdf", pdf(*[TEXT] * 201), "limit is 200"),
        ("ad.pdf", "not one", "damaged"),
        ("ad.docx", "not one", "damaged"),
        ("ads.xlsx", b"PK\x03\x04 cut", "damaged"),
        ("ads.parquet", b"PAR1\x15 cut", "damaged"),
        ("ads.xls", b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
        ("ads.csv", bytes(range(256)) * 9, "encoding"),
        ("ad.txt", "Koch gesucht".encode("utf-16-le"), "UTF-16"),
        ("ad.txt", " \n", "no text"),
        ("ad.txt", "", "empty"),
        ("app.html", page("<script>load()</script>"), "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_an_unreadable_file_gets_a_record_that_names_the_cause(read, name, content, cause):
    [ad] = read(name, content)
    assert ad.error.startswith(name)
    assert cause in ad.error
