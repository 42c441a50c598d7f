"""Each feature's usual spread within a type, and its weight."""

FITTED = {
    "letter_density": (0.1, 1.0),
    "digit_density": (0.1, 1.0),
    "punctuation_density": (0.06, 0.7),
    "capital_start_density": (0.2, 1.0),
    "is_upper_case": (0.2, 0.5),
    "length": (0.35, 1.0),
    "word_count": (0.35, 1.0),
    "word_length": (0.2, 0.5),
    "is_url": (0.1, 1.0),
    "is_number": (0.15, 1.0),
    "is_price": (0.15, 1.0),
    "is_date": (0.15, 1.0),
    "is_phone": (0.15, 1.0),
    "is_isbn": (0.15, 1.0),
    "is_email": (0.15, 1.0),
    "is_label": (0.15, 1.0),
}
