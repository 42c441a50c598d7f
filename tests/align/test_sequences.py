from schemafilter import align_sequences, label_of, parse_page


def test_pairs_keep_both_orders():
    assert align_sequences("abcd", "bxda", lambda a, b: a == b) == [(1, 0), (3, 2)]


def test_one_strong_pair_beats_two_weak_ones():
    weights = {"a": 5, "b": 1, "c": 1}
    assert align_sequences("abc", "bca", lambda x, y: weights[x] * (x == y)) == [(0, 2)]


def test_of_equals_the_earlier_pair_wins():
    assert align_sequences("aa", "a", lambda a, b: a == b) == [(0, 0)]


def test_long_sequences_are_aligned_along_the_diagonal():
    left = list(range(2000))
    right = [n for n in left if n % 10]
    pairs = align_sequences(left, right, lambda a, b: a == b)
    assert [left[i] for i, _ in pairs] == right


def test_labels_are_told_from_times_addresses_and_counters():
    def label(html):
        found = label_of(parse_page(html).body.children)
        return found and (found.text, found.has_colon)

    assert label("<p>ISBN-13: 978</p>") == ("ISBN-13", True)
    assert label("<p><b>Pages</b>: 210</p>") == ("Pages", True)
    assert label("<p>Step 1: mix</p>") is None
    assert label("<p>12:30 lunch</p>") is None
    assert label("<p>https://a.example</p>") == ("https://a.example", False)
