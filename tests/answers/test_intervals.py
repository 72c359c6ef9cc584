"""The intervals against their textbook form, and by how often they hold the truth."""

import math

import numpy as np
import pytest

from jobsift import top
from jobsift.answers.statistics import critical_value, quantiles


def test_critical_values_are_those_of_the_tables():
    table = {1: 12.706, 2: 4.303, 4: 2.776, 5: 2.571, 10: 2.228, 30: 2.042, 1000: 1.962}
    assert critical_value(np.array(list(table))) == pytest.approx(list(table.values()), abs=0.001)


def test_quantiles():
    assert quantiles(np.array([1.0, 2, 4, 9]), np.ones(4), [0.25, 0.5]).tolist() == [1.5, 3]
    assert quantiles(np.array([1.0, 2, 4, 9]), np.array([1.0, 1, 1, 5]), [0.5]).tolist() == [9]


def test_interval_equals_a_jackknife_done_by_hand(results, counted):
    def share(ads):
        having = [ad for ad in ads if any(skill.text == row["concept"] for skill in ad.skills)]
        return sum(ad.meta["w"] for ad in having) / sum(ad.meta["w"] for ad in ads)

    def cluster(ad):
        return ad.meta["company"] or ad.id

    for row in top(results, by="language", weight="w", kind="tool,soft").to_dicts():
        ads = [ad for ad in counted if ad.language == row["group"]]
        p, clusters, weights = share(ads), set(map(cluster, ads)), [ad.meta["w"] for ad in ads]
        without = [share([ad for ad in ads if cluster(ad) != one]) for one in clusters]
        variance = (len(clusters) - 1) / len(clusters) * sum((other - p) ** 2 for other in without)
        n = min(p * (1 - p) / variance, sum(weights) ** 2 / sum(weight**2 for weight in weights))
        sizes = [sum(ad.meta["w"] for ad in ads if cluster(ad) == one) for one in clusters]
        t = critical_value(np.array([round(sum(sizes) ** 2 / sum(size**2 for size in sizes)) - 1]))[0]
        half = t * math.sqrt(t**2 + 4 * n * p * (1 - p))
        assert [row["low"], row["high"]] == pytest.approx(
            [(2 * n * p + t**2 + end) / (2 * (n + t**2)) for end in (-half, half)]
        )


def test_templates_widen_the_interval(make):
    names = ["Firm {} Ltd.", "firm {} ltd"]
    ads = [
        make(meta={"Company Name": names[n % 2].format(n // 40)}, job="[hard knots]" * (n < 200)) for n in range(400)
    ]
    clustered, naive = (top(ads, employer=employer).row(0, named=True) for employer in (None, "none"))
    assert (clustered["employers"], clustered["total_employers"], naive["employers"]) == (5, 10, None)
    assert top(ads, by="company name")["total_ads"].to_list() == [40] * 5
    assert (naive["low"], naive["high"]) == pytest.approx((0.451, 0.549), abs=0.001)
    assert clustered["high"] - clustered["low"] > 6 * (naive["high"] - naive["low"])


def test_one_employer_gives_no_interval(make):
    ads = [make(meta={"company": "Only"}, job="[hard knots]" * (n % 2)) for n in range(10)]
    assert top(ads).select("share", "low", "high").rows() == [(0.5, None, None)]


def test_intervals_hold_the_true_share(make):
    """Each of 200 skills is one trial: 40 employers of very different size, each with habits of its own."""
    rng = np.random.default_rng(0)
    ads = []
    for employer in range(40):
        habits = rng.beta(0.5, 2, 200)  # the true share is 20%
        for _ in range(1 + 40 // (employer + 1)):
            skills = "".join(f"[hard s{skill}]" for skill in np.flatnonzero(rng.random(200) < habits))
            ads.append(make(meta={"company": str(employer)}, job=skills))

    def coverage(table):
        return ((table["low"] <= 0.2) & (table["high"] >= 0.2)).sum() / 200

    assert 0.91 <= coverage(top(ads)) <= 0.995
    assert coverage(top(ads, employer="none")) < 0.75
