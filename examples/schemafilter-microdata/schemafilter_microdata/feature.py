"""Tells real product codes from other long numbers."""


def check_digit_holds(text: str) -> float:
    """Return 1 for a GTIN (a barcode's number) whose last digit is right, and otherwise 0."""
    if not text.isdecimal() or len(text) not in (8, 12, 13, 14):
        return 0.0
    total = sum(int(digit) * (3 if k % 2 else 1) for k, digit in enumerate(reversed(text)))
    return float(total % 10 == 0)
