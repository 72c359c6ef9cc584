import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jobsift.errors import InputError
from jobsift.files import clean_text


@pytest.mark.parametrize(
    "text",
    [
        "a < b and c > d, or a<b and c>d",
        "You know List<String> and Map<K, V>.",
        "You can tell a <div> from a <span> and a <p> tag.",
        "Write to <jobs@example.org>",
        "  R&D, P&ID; Q&notes; AT&T \r\n\r\n\r\n",
        "Mitarbeiter*innen und Kolleg*innen\n* Java\n* C#",
        "Rated 5** and 4** by guests",
        "*** URGENT *** driver wanted ***",
        r"Vollzeit\Teilzeit, C:\_data, \\server\share",
        "#1 employer\n# of openings: 3",
        "nul \0 and half a pair \ud83d",
    ],
)
def test_plain_text_is_kept_exactly(text):
    assert clean_text(text) == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<h2>Tasks</h2><ul><li>Code</li><li><p>Test</p></li><li> </li></ul>Apply", "Tasks\n- Code\n- Test\n\nApply"),
        ("<p>one\n  line<br>next<br><br>last</p>", "one line\nnext\n\nlast"),
        ("<div>a</div><div><div>b</div></div>", "a\nb"),
        ("<P>Java<B>Script</B></P><SCRIPT>x()</SCRIPT><style>p{}</style><!-- no -->", "JavaScript"),
        ("<table><tr><td>Pay</td><td>20 €</td></tr><tr><td>Hours</td><td>40</td></tr></table>", "Pay 20 €\nHours 40"),
        ("<p>List<String>, a < b, <jobs@example.org><o:p></o:p></p>", "List<String>, a < b, <jobs@example.org>"),
        ("<p>Know &lt;p&gt; and &lt;/p&gt;</p>", "Know <p> and </p>"),
        ("<p>C&#43;&#43;&nbsp;&amp; R</p>", "C++ & R"),
        ("<b>Tasks</b>\nCook\nClean", "Tasks\nCook\nClean"),
        ("<pre>a\nb</pre>", "a\nb"),
        ("<p>one<p>two", "one\n\ntwo"),
        ("&lt;h2&gt;Tasks&lt;/h2&gt;&lt;p&gt;R&amp;amp;D&lt;/p&gt;", "Tasks\n\nR&D"),
        ("&amp;lt;p&amp;gt;Twice&amp;lt;/p&amp;gt;", "Twice"),
        ("8&#39;600 M&uuml;tter", "8'600 Mütter"),
        ("**Skills**\n\n* C\\+\\+ and C\\#\n* \\.NET", "Skills\n- C++ and C#\n- .NET"),
        ("C\\\\+\\\\+ full\\\\-time", "C++ full-time"),
        ("## Tasks\nOne\nTwo\n\n[Apply](https://example.org)", "Tasks\n\nOne\nTwo\n\nApply"),
        ("**Team: **Kolleg*innen und Chef*innen", "Team: Kolleg*innen und Chef*innen"),
        ("**Stack**\n\n    * List<String>", "Stack\n- List<String>"),
        ("**Pay**<br>good", "Pay\ngood"),
        ("**Start**\n\n1. Januar oder später\n2. Chance", "Start\n\n1. Januar oder später\n2. Chance"),
        ("**Start:**\n\n15. März", "Start:\n\n15. März"),
        ("<p>\ud83d\0</p>", "\ufffd"),
    ],
)
def test_markup_becomes_text(markup, text):
    assert clean_text(markup) == text


PIECES = ["<p>", "</p>", "<li>", "<br>", "<", ">", "&lt;", "&", "**", "\\+", "\n", "\0", "\ud800", "\x02", "a", " "]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "<table>", "<pre>", "<svg>", "<frameset>", "</script>"])).map("".join))
def test_no_text_raises(text):
    assert isinstance(clean_text(text), str)


@pytest.mark.parametrize("piece", ["<", "<a ", "**", "**a", "&lt;", "\\", "[", " ", "\n", "<x", "&amp;", "> ", "\n# a"])
@pytest.mark.parametrize("start", ["", "<p>a</p>", "C\\+\\+\n"])
def test_time_is_linear(start, piece):
    began = time.process_time()
    try:
        clean_text(start + piece * 50_000)
    except InputError as error:
        assert "nested" in str(error)
    assert time.process_time() - began < 1


def test_deep_html_is_refused():
    with pytest.raises(InputError, match="nested more than 2,000"):
        clean_text("<div>" * 100_000 + "x</div>")
