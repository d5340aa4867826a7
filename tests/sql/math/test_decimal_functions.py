"""Compares NUMERIC and BIGNUMERIC arithmetic, on seeded random values, with Python's decimals."""

import decimal
import random
from decimal import Decimal

import pytest

LIMITS = {"NUMERIC": (9, 10**38 - 1), "BIGNUMERIC": (38, 2**255 - 1)}
REFERENCES = {
    "SAFE_ADD(x, y)": lambda x, y: x + y,
    "SAFE_MULTIPLY(x, y)": lambda x, y: x * y,
    "SAFE_DIVIDE(x, y)": lambda x, y: x / y,
    "SAFE.DIV(x, y)": lambda x, y: x // y,
    "SAFE.MOD(x, y)": lambda x, y: x % y,
    "SAFE.SQRT(x)": lambda x, _: x.sqrt(),
    "SAFE.EXP(x)": lambda x, _: x.exp(),
    "SAFE.LN(x)": lambda x, _: x.ln(),
    "SAFE.LOG10(x)": lambda x, _: x.log10(),
    "SAFE.LOG(x, y)": lambda x, y: x.ln() / y.ln(),
    "SAFE.POW(x, y)": lambda x, y: x**y,
}


def random_decimal(generator, scale, largest):
    """A value that is not zero: of any size, small, whole or very near 1."""
    unscaled = generator.choice(
        [
            generator.randint(1, largest) >> generator.randrange(largest.bit_length()),
            generator.randint(1, 30 * 10**scale),
            generator.randint(1, 20) * 10**scale,
            10**scale + generator.randint(-99, 99),
        ]
    )
    return Decimal(generator.choice([1, 1, -1]) * max(unscaled, 1)).scaleb(-scale)


def expected(reference, x, y, scale, largest):
    try:
        result = reference(x, y).quantize(Decimal(1).scaleb(-scale), decimal.ROUND_HALF_UP)
    except decimal.DecimalException:
        return None
    return result if abs(result.scaleb(scale)) <= largest else None


@pytest.mark.parametrize("type_name", LIMITS)
def test_every_digit_is_right(project, type_name):
    limits = LIMITS[type_name]
    generator = random.Random(type_name)
    with decimal.localcontext(prec=200):
        pairs = [[random_decimal(generator, *limits) for _ in "xy"] for _ in range(300)]
        texts = ", ".join(f"('{x}', '{y}')" for x, y in pairs)
        rows = project.rows(f"""
            SELECT x, y, {", ".join(REFERENCES)} FROM (
              SELECT CAST(a AS {type_name}) AS x, CAST(b AS {type_name}) AS y
              FROM UNNEST(ARRAY<STRUCT<a STRING, b STRING>>[{texts}]))""")
        assert len(rows) == len(pairs)
        for row in rows:
            x, y, *results = (text and Decimal(text) for text in row)
            for (call, reference), result in zip(REFERENCES.items(), results, strict=True):
                assert result == expected(reference, x, y, *limits), (call, x, y)
