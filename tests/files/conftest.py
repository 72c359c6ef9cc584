import pytest

from jobsift import files

COOK = (
    "Wir suchen eine Köchin (m/w/d) für unser Haus in München.\n"
    'Sie kochen, planen Menüs und führen das Team; "Spaß" gehört dazu. Das Gehalt beträgt 3.000 € im Monat.'
)
ENGINEER = (
    "We are hiring a data engineer. You know C++, SQL and Python, "
    "and have three years of experience with large systems in the cloud."
)
NURSE = (
    "Als Pflegekraft betreuen Sie unsere Gäste, dokumentieren die Pflege und arbeiten gern im Team. "
    "Wir bieten 30 Tage Urlaub und ein Jobrad."
)


@pytest.fixture
def texts():
    return [COOK, ENGINEER, NURSE]


@pytest.fixture
def records(texts):
    cities = ["München", "Leeds", "Köln"]
    return [{"id": f"00{n + 1}", "description": text, "city": cities[n]} for n, text in enumerate(texts)]


@pytest.fixture
def read():
    """Read a file's content, given as text or bytes. `read.notes` has what the reader said."""

    def read(name, content, **options):
        data = content.encode() if isinstance(content, str) else content
        return list(files.read_upload(name, data, notify=read.notes.append, **options))

    read.notes = []
    return read


@pytest.fixture
def as_records():
    """Ads in the shape of `records`, to compare them."""
    return lambda ads: [{"id": ad.id, "description": ad.error or ad.text, **ad.meta} for ad in ads]
