"""Seeded values of every kind, many of them a slip away from being a number or a date."""

MONTHS = ["Mar", "march", "MAY", "Sept", "sep", "December", "Feb", "März", "марта", "auguſt", "APRİL", "marc"]
PIECES = [
    *"0123456789" * 3,
    *"..,,--//  ()$%+_:'\"eETZ[]@*",
    *"\t\n\0\xa0\u200b\u0301\ud800−–—•■’“½²٣５€µßİя",
    *[
        "00",
        "000",
        "12",
        "31",
        "2024",
        "1.5",
        "e5",
        "e-3",
        "[1]",
        "[a]",
        "• ",
        "- ",
        "inf",
        "nan",
        "Acme",
        "kg",
    ],
    *["USD", "a", "b", "true", "yes", "no", "www.", ".com", "#d", "#ph_dash", " pm", "999999999", "noon"],
    *MONTHS,
]


def digits(rng, *lengths):
    return "".join(rng.choices("0001234567899", k=rng.choice(lengths)))


def json_number(rng):
    whole = int(digits(rng, 1, 1, 2, 4, 7, 8, 8, 12, 15, 16, 17, 23)) * rng.choice((1, 1, -1))
    return rng.choice(
        [
            whole,
            float(whole),
            whole / 10 ** rng.randrange(12),
            float(f"{digits(rng, 1, 2, 9)}e{rng.randrange(-25, 25)}"),
            rng.randrange(100) / 10 + rng.randrange(100) / 100,
            rng.choice([0, 1, -0.0, 1.0, 20240331, 1e23, int(1e23), 10**23, 1e16, 10**16, 2.5e-101, 1.5e101]),
            rng.choice([True, False, float("inf"), float("-inf"), float("nan"), 10**400, 1e-4, 1e-5]),
        ]
    )


def number_text(rng):
    group = rng.choice(",,,. '")
    body = digits(rng, 0, 1, 1, 2, 3, 8, 17) + "".join(
        group + digits(rng, 3) for _ in range(rng.randrange(3))
    )
    if rng.random() < 0.6:
        body += rng.choice("...,") + digits(rng, 0, 1, 2, 2, 3, 7, 8, 12)
    before = "".join(
        rng.choices(["-", "(", "$", "+", " ", "−", "€", "USD "], k=rng.choice((0, 0, 0, 1, 2, 3)))
    )
    after = "".join(rng.choices(["-", ")", "%", " ", "e3", "E-2", " kg"], k=rng.choice((0, 0, 0, 1, 2))))
    return before + body + after + (")" if before[:1] == "(" else "")


def date_text(rng):
    d, m = (f"{rng.randrange(top):0{rng.choice((1, 2, 2))}}" for top in (rng.choice((13, 33)), 14))
    y, name = rng.choice(["2024", "2024", "1965", "2023", "24", "65", "69", "00", "0000"]), rng.choice(MONTHS)
    s = rng.choice("--//. ")
    day = rng.choice(
        [
            *[s.join(parts) for parts in ((y, m, d), (m, d, y), (d, m, y), (d, name, y), (name, d, y))],
            *[f"{y}-{m}-{d}", f"{m}/{d}/{y}", f"{name} {d}, {y}", f"{d}{name}{y}", f"{name} {y}", y + m + d],
        ]
    )
    if rng.random() < 0.3:
        day = (
            rng.choice([day, f"{y}-{m}-{d}"])
            + rng.choice("T t")
            + rng.choice(["00:00", "9:05", "23:59", "24:00"])
        )
        day += rng.choice(["", ":00", ":00", ":7", ":60", ":00.000", ":00.25"])
        day += rng.choice(["", "", "Z", "+01:00", "-0530", "+24:00", "+01:0030", "+01:00:30", " PM"])
    return day


def jumble(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(1, 8)))


def words(rng):
    choices = [
        "Acme",
        "ACME",
        "St.",
        "O'Brien",
        "12",
        "1,000",
        "5.0",
        "A-",
        "INV-4417",
        "e5",
        "x",
        "Müller",
        "",
    ]
    return rng.choice([" ", " ", ", ", "-"]).join(rng.choices(choices, k=rng.randrange(1, 4)))


KINDS = [json_number, number_text, date_text, jumble, words]


def value(rng, kinds=KINDS):
    made = rng.choice(kinds)(rng)
    while isinstance(made, str) and rng.random() < 0.2:
        at = rng.randrange(len(made) + 1)
        made = made[:at] + rng.choice(PIECES) + made[at + rng.randrange(2) :]
    return made


def respelt(rng, made):
    """A value that is likely, but not sure, to state the same."""
    if not isinstance(made, str):
        return rng.choice([made, str(made), f"{made:,}", int(made) if abs(made) < 1e30 else made])
    return rng.choice(
        [made, made.upper(), f" {made}", made.replace(",", ""), made.replace("-", "/"), f"{made}."]
    )
