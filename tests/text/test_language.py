import pytest

import jobsift

OTHER = {
    "fr": "Nous recherchons un comptable pour notre agence. Vous êtes rigoureux et vous avez le sens du service.",
    "es": "Buscamos una persona con experiencia en la gestión de almacenes para trabajar en el turno de noche.",
    "it": "Cerchiamo un magazziniere con esperienza per la sede di Torino, che sia disponibile al lavoro su turni.",
    "nl": "Wij zoeken een monteur voor ons team. Je hebt ervaring met het onderhoud van machines en je bent flexibel.",
    "sv": "Vi söker en lagerarbetare till vårt team. Du har erfarenhet av truck och är van att arbeta självständigt.",
    "pl": "Poszukujemy kierowcy do pracy w naszej firmie. Oferujemy umowę na stałe oraz premie dla najlepszych.",
    "ru": "Требуется бухгалтер с опытом работы от трёх лет. Знание Excel обязательно.",
    "ja": "経理担当者を募集しています。三年以上の実務経験がある方を歓迎します。",
}


@pytest.mark.parametrize("language", OTHER)
def test_another_language_gets_an_error_and_no_results(language):
    ad = jobsift.analyze(OTHER[language])
    assert (ad.language, ad.sections, ad.skills, ad.facts) == (language, None, None, None)
    assert language in ad.error


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Koch (m/w/d) für die Saison", "de"),
        ("Chef de Partie, à la carte restaurant in Los Angeles", "en"),
        ("Java, Go, R, C, Vi, Kafka, DE, EN, SE, LA, k8s, CI/CD", "en"),
        ("Wir suchen dich für das Team und bieten viel. You will own the data platform. Du bist mit dabei.", "de"),
        ("Pflegefachkraft, Führerschein, Teamfähigkeit", "de"),
        ("Commis de Cuisine: à la carte, mise en place, sous vide, Hotel Les Deux Lacs aux Alpes", "en"),
        ("Support agent, fluent in 日本語 and English", "en"),
    ],
)
def test_short_mixed_and_jargon_text_is_never_turned_away(text, language):
    ad = jobsift.analyze(text)
    assert (ad.language, ad.error) == (language, None)


def test_a_named_language_overrides_the_check():
    ad = jobsift.Analyzer(language="en")(OTHER["fr"])
    assert (ad.language, ad.error) == ("en", None)
    assert ad.sections


def test_a_language_that_the_model_lacks_is_refused():
    with pytest.raises(jobsift.JobsiftError, match="must be one of de, en, got 'fr'"):
        jobsift.Analyzer(language="fr")
