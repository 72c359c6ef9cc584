import pytest

from jobsift import find
from jobsift.errors import InputError
from jobsift.files import Writer


@pytest.mark.parametrize(
    ("language", "phrase", "text", "forms"),
    [
        ("en", "travel", "Travel, travels, travelling, traveled, traveller", "travel travels travelling traveled"),
        ("en", "study", "studies studied studying student", "studies studied studying"),
        ("en", "manage", "managing managed manager management", "managing managed"),
        ("en", "Excel", "excellent Excel-based Excellence", "excel"),
        ("en", "car", "cars cared care career", "cars"),
        ("en", "abroad", "abroadness", ""),
        ("en", "IT", "It is in IT, isn't it", "it"),
        ("en", "Go", "we go far", ""),
        ("en", "C", "C++ and C#", ""),
        ("en", "C++|.NET", "C++17, ASP.NET, network", "c++ .net"),
        ("en", "a(b", "a(b ab", "a(b"),
        ("en", "team*", "teamwork steam", "teamwork"),
        (
            "de",
            "Ausland",
            "Auslandseinsätze, ausländisch, EU-Ausland, Nachbarausland",
            "auslandseinsätze ausland nachbarausland",
        ),
        ("de", "Einsatz", "Einsätze, Auslandseinsätzen", "einsätze auslandseinsätzen"),
        ("de", "Java", "JavaScript, Java-Kenntnisse", "java"),
        ("de", "flexibel", "flexible, flexiblen", "flexible flexiblen"),
        ("de", "Koch", "Köchin, Köche, Kochtopf", "köchin köche"),
        ("de", "Führerschein", "Fuehrerschein, Fu\u0308hrerschein", "fuehrerschein fu\u0308hrerschein"),
        ("de", "Ausland", "Aus\u00adland, Ausländerrecht", "aus\u00adland"),
        ("de", "Fleiss", "Fleiß", "fleiß"),
    ],
)
def test_what_matches(make, language, phrase, text, forms):
    assert set(find([make(language, job=text)], phrase).forms["form"]) == set(forms.split())


def test_each_word_of_a_phrase_is_inflected(make):
    ads = [make("de", offer=text) for text in ["flexible Arbeitszeiten", "flexibler\nArbeitszeit", "flexible Leute"]]
    assert find(ads, "flexibel Arbeitszeit").shares.row(0, named=True)["ads"] == 2


def test_exact_and_skip(make):
    ads = [make("de", job="Deutsch, Deutschkenntnisse, deutschlandweit")]
    assert find(ads, "Deutsch", exact=True).forms["form"].to_list() == ["deutsch"]
    assert find(ads, "Deutsch", skip="Deutschland*").forms["form"].to_list() == ["deutsch", "deutschkenntnisse"]


def test_shares_equal_a_plain_count(results, counted):
    shares = find(results, ["eel smoking", "python|sql", "unicorn"], by="language", weight="w").shares
    assert shares.height == 2 * 3 * 6
    for row in shares.to_dicts():
        ads = [ad for ad in counted if ad.language == row["group"]]
        having = [
            ad
            for ad in ads
            for parts in [[part for part in ad.sections if row["section"] in ("anywhere", part.label)]]
            if any(word in ad.text[part.start : part.end] for part in parts for word in row["phrase"].split("|"))
        ]
        assert (row["ads"], row["total_ads"]) == (len(having), len(ads))
        assert row["share"] == pytest.approx(sum(ad.meta["w"] for ad in having) / sum(ad.meta["w"] for ad in ads))


def test_repeated_sentences_are_grouped(make):
    template = "We pay well. 🚀 Work from  abroad, e.g. in Spain. Apply now."
    ads = [make(meta={"company": name}, offer=template) for name in "AAB"]
    ads.append(make(meta={"company": "C"}, requirements="- Fluent\n- Travel abroad\n- Kind"))
    assert find(ads, "abroad").matches.select("section", "before", "match", "after", "ads", "employers").rows() == [
        ("offer", "🚀 Work from ", "abroad", ", e.g. in Spain.", 3, 2),
        ("requirements", "Travel ", "abroad", "", 1, 1),
    ]
    assert find(ads, "abroad", section="offer").shares.select("section", "ads").rows() == [("offer", 3)]


def test_a_text_without_sentences_is_cut(make):
    (row,) = find([make(job="word " * 500 + "abroad" + " word" * 500)], "abroad").matches.to_dicts()
    assert row["before"].startswith("…word")
    assert row["after"].endswith("word…")
    assert len(row["before"] + row["after"]) < 250


def test_results_without_text_are_refused(market, tmp_path):
    Writer(tmp_path / "bare.parquet", text=False).write(market)
    with pytest.raises(InputError, match="--no-text"):
        find(tmp_path / "bare.parquet", "python")


@pytest.mark.parametrize("phrases", [[], " ", "*", "a|", "a*b", "x" * 501])
def test_a_bad_phrase_is_refused(results, phrases):
    with pytest.raises(InputError, match="phrase"):
        find(results, phrases)
