"""Years of experience from a résumé's dates."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcher.criteria.experience import years_of_experience

TODAY = date(2024, 12, 15)
CASES = [
    ("01/2019 – present", 6),
    ("Clerk, Jan 2019 to Current", 6),
    ("January 2020 - June 2021", 1.5),
    ("Sept. 2020 – Feb. 2021", 0.5),
    ("od 01.2020 do teraz", 5),
    ("od stycznia 2020 r. do grudnia 2021 r.", 2),
    ("I 2020 – VI 2020", 0.5),
    ("01.03.2020 - 28.02.2022", 2),
    ("03/15/2020 - 02/15/2022", 2),
    ("2020-01 – 2021-12", 2),
    ("2015-2018", 3),
    ("2015-18", 3),
    ("seit 07/2020", 4.5),
    ("Seit 2020", 4.6),
    ("März 2020 bis heute", 4.8),
    ("01/2020\nto\n12/2020", 1),
    ("01/2024 - 12/2030", 1),
    ("01/2010 - 12/2014\n01/2012 - 12/2015\n01/2020 - 12/2020", 7),
    ("Education\n2010-2015 Physics\nWork Experience\n2015-2018 Clerk", 3),
    ("Doświadczenie zawodowe:\n2015-2018 Kasjer\nWykształcenie i kursy\n2010-2015 Fizyka", 3),
    ("2010-2015 University of Leeds\n2015-2018 Clerk", 3),
    ("Experience\n2010-2015 Lecturer, University of Leeds", 5),
    ("2010-2013\nBachelor of Arts", None),
    ("Won a prize in 2019. Windows 2000, 2003. Order 12015-2018.", None),
    ("2018-2015", None),
    ("", None),
]


@pytest.mark.parametrize(("resume", "years"), CASES)
def test_years_are_counted(resume, years):
    assert years_of_experience(resume, TODAY) == years


@given(st.lists(st.sampled_from([resume for resume, _ in CASES]) | st.text("0129/.- \n", max_size=12)).map("\n".join))
def test_years_fit_a_lifetime(resume):
    years = years_of_experience(resume, TODAY)
    assert years is None or 0 < years <= 75
