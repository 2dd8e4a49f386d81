"""Made-up contact details, amounts and dates in sentences from templates, which are model-written."""

from collections.abc import Callable, Iterator
from datetime import datetime
from random import Random
from string import Formatter

from faker import Faker

from asp_hf import Document, Span

CLAUSES = (
    "{person} can be reached at {email}",
    "Call {person} on {phone number}",
    "Write to {email} or ring {phone number}",
    "{company} moved to {address}, {city}",
    "{person} lives at {address}",
    "See {url} for details",
    "{person} paid {money} on {calendar date}",
    "The card {credit card number} was charged {money}",
    "Send {money} to {iban}",
    "{username} signed in from {ip address} at {clock time}",
    "{person}, a {job title} at {company}, agreed",
    "{company} hired a {job title} in {city}",
    "{company} said sales rose {percentage} to {money}",
    "Shares fell {percentage} on {calendar date}",
    "Order {id number} ships on {calendar date}",
    "The parcel weighs {measurement}",
    "{company} shall pay {money} within {duration}",
    "We meet on {calendar date} at {clock time}",
    "The trial ran for {duration} in {country}",
    "{person} (ID {id number}) was born on {calendar date}",
    "From: {person} <{email}>",
    "Tel: {phone number}",
    "Total: {money}",
    "Date: {calendar date}",
    "{company} raised {money}, or {percentage} of its target",
    "It covers {measurement} near {city}",
    "The lease starts on {calendar date} and lasts {duration}",
    "Follow {username} or visit {url}",
    "{person} flew from {city} to {country} on {calendar date}",
    "My number is {phone number}",
)
_MONEY = ("${}", "£{}", "€{}", "${} million", "${} billion", "{} euros", "USD {}", "{} dollars", "€{}m")
_DATES = (
    *("{0:%B} {0.day}, {0:%Y}", "{0.day} {0:%B %Y}", "{0:%Y-%m-%d}", "{0:%d/%m/%Y}"),
    *("{0:%b} {0.day}", "{0:%B %Y}", "{0:%A}", "{0:%A, %B} {0.day}"),
)
_TIMES = ("{0:%H:%M}", "{hour}:{0:%M %p}", "{hour} {0:%p}")
_COUNTS = ("two", "three", "six", "10", "18", "30", "90")
_PERIODS = ("minutes", "hours", "days", "weeks", "months", "years")
_UNITS = ("kg", "km", "mg", "miles", "tonnes", "GB", "metres", "ml", "square feet")
_IDS = ("??-#####", "###-##-####", "?########", "####/??/##")


def forms(count: int) -> Iterator[Document]:
    """Texts of one to four clauses."""
    random = Random(0)
    makers = _details(random) | _figures(random)
    for _ in range(count):
        clauses = random.sample(CLAUSES, random.randint(1, 4))
        template = " ".join(clause + random.choice("..\n") for clause in clauses)
        yield fill(template, lambda label: makers[label]())


def fill(template: str, value_of: Callable[[str], str]) -> Document:
    """Each `{label}` becomes an entity of that type."""
    text, entities = "", []
    for literal, label, _, _ in Formatter().parse(template):
        text += literal
        if label:
            value = value_of(label)
            entities.append(Span(len(text), len(text) + len(value), label))
            text += value
    return Document(text, entities=entities)


def _details(random: Random) -> dict[str, Callable[[], str]]:
    Faker.seed(0)  # Only the class's seed also fixes which locale each call uses.
    fake, pick = Faker(["en_US", "en_GB", "en_IN", "en_AU"]), random.choice
    return {
        "person": lambda: f"{fake.first_name()} {fake.last_name()}",
        "company": lambda: fake.company(),
        "city": lambda: fake.city(),
        "country": lambda: fake.country(),
        "address": lambda: fake.street_address().replace("\n", ", "),
        "email": lambda: fake.email(safe=True),
        "phone number": lambda: fake.phone_number(),
        "url": lambda: f"{pick(['https://', 'http://www.', 'www.'])}{fake.safe_domain_name()}/{fake.uri_path()}",
        "username": lambda: pick(["", "@"]) + fake.user_name(),
        "ip address": lambda: fake.ipv4(),
        "credit card number": lambda: fake.credit_card_number(),
        "iban": lambda: fake.iban(),
        "id number": lambda: fake.bothify(pick(_IDS)).upper(),
        "job title": lambda: pick([str.lower, str.title])(fake.job().partition(",")[0]),
    }


def _figures(random: Random) -> dict[str, Callable[[], str]]:
    pick = random.choice

    def number(most: int) -> str:
        return pick(
            [str(random.randint(2, most)), f"{random.uniform(1, most):.1f}", f"{random.randint(1, most) * 250:,}"]
        )

    def moment(pattern: str) -> str:
        first, last = datetime(1986, 1, 1), datetime(2026, 1, 1)
        when = first + random.random() * (last - first)
        return pattern.format(when, hour=when.hour % 12 or 12)

    def percentage() -> str:
        return pick([str(random.randint(1, 99)), f"{random.uniform(0, 40):.1f}"]) + pick(["%", " percent", " per cent"])

    return {
        "money": lambda: pick(_MONEY).format(number(900)),
        "percentage": percentage,
        "calendar date": lambda: moment(pick(_DATES)),
        "clock time": lambda: moment(pick(_TIMES)),
        "duration": lambda: f"{pick(_COUNTS)} {pick(_PERIODS)}",
        "measurement": lambda: f"{number(400)} {pick(_UNITS)}",
    }
