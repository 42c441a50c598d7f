"""The classifiers' weights and limits."""

TOKEN_WEIGHTS = {"vocabulary": 1.0, "shapes": 1.0}
VALUE_LIMIT = 9.0
TOKEN_DIFFERENCE_WEIGHTS = {"vocabulary": 2.0, "shapes": 2.0}
DIFFERENCE_LIMIT = 7.0
