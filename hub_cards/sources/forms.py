"""Made-up contact details, amounts and dates in sentences from templates, which are model-written."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from random import Random
from string import Formatter
from typing import Any

from faker import Faker

from asp_hf import Document, Span

from .editing import moved

CLAUSES = (
    "{person} can be reached at {email}",
    "Call {person} on {phone number}",
    "Write to {email} or ring {phone number}",
    "{company} moved to {address}",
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
    # Names stay names beside a code.
    "{record} {reference number}: {person} and {person}",
    "Letter to {person}, {record} {reference number}",
    "{person}, {record} no. {reference number}, called about {person}",
    "Re: {person} / {record} {reference number}",
    "Refund for {person} ({record} #{reference number})",
    "Signed by {person} and {person}, ref {reference number}",
    "Appeal of {person} against {company}, {record} {reference number}",
    "Patient {person}, MRN {id number}, seen by Dr. {person}",
    "{person}, passport {id number}, travels with {person}",
    "Query from {person} on account {bank account number}",
    "Holders: {person}; {person}. Account no. {bank account number}",
    "Mrs {surname} quoted {record} {reference number} when she rang {phone number}",
    "{first name} asked Mr {surname} to close {record} {reference number}",
    "Hi {first name}, your {record} number is {reference number}",
    # The word that announces a value is not the value.
    "IBAN: {iban}",
    "Our IBAN has changed to {iban}",
    "Please pay to IBAN {iban}, in the name of {person}",
    "The IBAN that {person} gave, {iban}, was rejected",
    "We still need your IBAN, your email address and a phone number",
    "Her account number is {bank account number}",
    "The account number and the address were missing from the form",
    "Debit account {bank account number} on {calendar date}",
    "Credit card number: {credit card number}",
    "{person}'s Visa {credit card number} has expired",
    "I paid with {credit card number} and was billed twice",
    "Card no. {credit card number} was reported stolen",
    "His email is {email} and his username is {username}",
    "The IP address was {ip address}",
    "Phone number: {phone number}",
    "The postcode should be {postal code}",
    "Her ID is {id number}",
    "The URL is {url}",
    # An address runs to its postcode.
    "Address: {address}",
    "Deliver it to {person}, {address}",
    "Our new address is {address}",
    "The flat at {address} was let to {person}",
    "{person}, of {address}, was fined {money}",
    "We are at {address}, near the station",
    "Post the form to {company}, {address} by {calendar date}",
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
_IDS = ("??-#####", "###-##-####", "?########", "####/??/##", "???-####-####", "??#######?", "#######", "???-##-#####")
_ACCOUNTS = ("########", "##########", "####-####-##", "### ### ###", "##-####-#######")
_RECORDS = ("policy", "claim", "case", "order", "invoice", "ticket", "booking", "contract", "file", "membership")
_ADDRESSES = (
    *("{street}", "{street}, {city}", "{street}, {city} {postal code}", "{street}, {city}, {postal code}"),
    *("{street}, {city}, {state} {postal code}", "{street}, {postal code} {city}"),
)
_TYPES = {"first name": "person", "surname": "person", "record": None, "state": "province", "street": None}
_LOCALES = ["en_US", "en_GB", "en_IN", "en_AU"]


def forms(count: int) -> Iterator[Document]:
    """Texts of one to three clauses."""
    random = Random(0)
    makers = _details(random) | _figures(random)
    for _ in range(count):
        clauses = random.sample(CLAUSES, random.choice((1, 1, 2, 3)))
        template = " ".join(clause + random.choice("..\n") for clause in clauses)
        filled = fill(template, lambda slot: makers[slot]())
        spans = [replace(span, type=_TYPES.get(span.type or "", span.type)) for span in filled.entities]
        yield replace(filled, entities=[span for span in spans if span.type])


def fill(template: str, value_of: Callable[[str], str | Document]) -> Document:
    """Each `{label}` becomes an entity of that type. A value that is a document brings its own entities too."""
    text, entities = "", []
    for literal, label, _, _ in Formatter().parse(template):
        text += literal
        if label:
            value = value_of(label)
            part = Document(value) if isinstance(value, str) else value
            entities += moved([Span(0, len(part.text), label), *part.entities], len(text))
            text += part.text
    return Document(text, entities=entities)


def _details(random: Random) -> dict[str, Callable[[], Any]]:
    Faker.seed(0)  # Only the class's seed also fixes which locale each call uses.
    fake, pick = Faker(_LOCALES), random.choice
    banks = Faker(["de_DE", "en_GB", "fr_FR", "nl_NL", "es_ES", "da_DK", "pl_PL"])

    def in_fours(digits: str) -> str:
        return pick(["", " ", " ", "-" * digits.isdigit()]).join(digits[at : at + 4] for at in range(0, len(digits), 4))

    makers: dict[str, Callable[[], Any]] = {
        "first name": lambda: fake.first_name(),
        "surname": lambda: fake.last_name(),
        "record": lambda: pick(_RECORDS),
        "person": lambda: f"{fake.first_name()} {fake.last_name()}",
        "company": lambda: fake.company(),
        "city": lambda: fake.city(),
        "country": lambda: fake.country(),
        "address": lambda: fill(pick(_ADDRESSES), lambda part: makers[part]()),
        "street": lambda: fake.street_address().replace("\n", ", "),
        "state": lambda: fake["en_US"].state_abbr(),
        "postal code": lambda: fake.postcode(),
        "email": lambda: fake.email(safe=True),
        "phone number": lambda: fake.phone_number(),
        "url": lambda: f"{pick(['https://', 'http://www.', 'www.'])}{fake.safe_domain_name()}/{fake.uri_path()}",
        "username": lambda: pick(["", "@"]) + fake.user_name(),
        "ip address": lambda: fake.ipv4(),
        "credit card number": lambda: in_fours(fake.credit_card_number()),
        "iban": lambda: in_fours(banks.iban()),
        "bank account number": lambda: fake.numerify(pick(_ACCOUNTS)),
        "reference number": lambda: fake.bothify(pick(_IDS)).upper(),
        "id number": lambda: fake.bothify(pick(_IDS)).upper(),
        "job title": lambda: pick([str.lower, str.title])(fake.job().partition(",")[0]),
    }
    return makers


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
