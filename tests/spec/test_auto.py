"""`auto`: its tests are valid, and are what their names say."""

import re

import numpy as np
import pytest

from harness.authoring import Rng
from harness.spec.auto import ideas
from harness.spec.auto.draw import draw_idea
from harness.spec.errors import Mistake
from harness.spec.generate.rare_rules import without_rare_rules
from harness.spec.io.writer import write_table
from tests.spec.formats import FORMATS, pins, spec_of
from tests.support import slow_except

ROW = "n k; a[n]", "1 <= n <= 300; 1 <= k <= 10^12; -10^9 <= a <= 10^9"
CASES = "t; repeat t:;   n;   a[n]", "1 <= t <= 500; 1 <= n; total(n) <= 2000; 1 <= a <= 10^18"
JOBS = "n; repeat n: t d", "1 <= n <= 200; 1 <= t <= 1000; 1 <= d <= 10^9"
GRID = "n m; g[n][m]", "1 <= n, m; n * m <= 900; 0 <= g <= 9"
TREE = "n; repeat n-1: u v w", "2 <= n <= 99; 1 <= u, v <= n; 1 <= w <= 10^9; tree(n, u, v)"


def data_of(spec, name, keys="", seed=1):
    return write_table(draw_idea(spec, (("only", name), *pins(keys)), Rng(seed)))


def drawn(case, start, seed=1):
    """The values of the most valuable test whose name starts so."""
    spec = spec_of(*case)
    name = next(name for name in ideas.all_ideas(spec, ()) if name.startswith(start))
    return spec.read(data_of(spec, name, seed=seed))


def usual(case):
    spec = spec_of(*case)
    chosen = enumerate(ideas.chosen(spec, (), 40))
    return [spec.read(data_of(spec, one.name, seed=seed)) for seed, one in chosen]


@pytest.mark.parametrize("name", slow_except(FORMATS, "array", "tree"))
def test_any_idea_is_valid_within_small_pins(name):
    form = FORMATS[name]
    inputs = {data_of(form.spec, "any", form.small, seed) for seed in range(40)}
    assert len(inputs) > 10
    assert [data for data in inputs if not form.accepts(data)] == []


def test_a_greater_count_keeps_the_tests_of_a_lesser():
    few, many = ({x.name for x in ideas.chosen(spec_of(*ROW), (), count)} for count in (12, 400))
    assert (len(few), len(many)) == (12, 400)
    assert few < many


def test_each_variable_reaches_both_limits():
    tests = usual(ROW)
    for name, limits in {"n": (1, 300), "k": (1, 10**12), "a": (-(10**9), 10**9)}.items():
        values = np.hstack([one[name] for one in tests])
        assert (values.min(), values.max()) == limits
    assert any(one["n"] == 300 and min(one["a"]) == 10**9 and one["k"] == 10**12 for one in tests)


def test_a_product_is_split_every_way():
    assert {(1, 900), (900, 1), (30, 30)} <= {(one["n"], one["m"]) for one in usual(GRID)}


def test_a_total_goes_to_one_case_or_to_many_and_small_cases_are_packed():
    assert list(drawn(CASES, "n_max_others_min")["n"]) == [2000]
    assert list(drawn(CASES, "t_max_others_min")["n"]) == [1] * 500
    packed = drawn(CASES, "few_values-tiny")
    assert packed["t"] > 100
    assert set(packed["n"]) == {1, 2, 3, 4}


@pytest.mark.parametrize(("word", "offset"), [("is", 0), ("below", -1), ("above", 1)])
def test_a_value_ties_with_a_sum_or_just_misses(word, offset):
    values = drawn((ROW[0], ROW[1].replace("-10^9", "1")), f"k_{word}_sum_of_a")
    assert values["k"] == sum(values["a"]) + offset


def test_deadlines_are_just_met():
    values = drawn(JOBS, "d_is_deadline_of_t")
    order = np.argsort(values["d"])
    assert list(values["t"][order].cumsum()) == list(values["d"][order])


def test_a_real_is_as_close_to_the_mean_as_its_decimals_allow():
    case = "n x:real; a[n]", "2 <= n <= 99; 0 <= x <= 1000; decimals(x) <= 3; 0 <= a <= 1000"
    values = drawn(case, "x_is_mean_of_a")
    assert abs(float(values["x"]) - np.mean(values["a"])) < 0.001


def test_values_lie_beside_the_limits_of_machine_words():
    seen = {int(x) for row in drawn(CASES, "word_limits")["a"] for x in row}
    assert {2**31, 2**32, 2**53 + 1} <= seen


def test_a_path_has_all_its_weights_at_their_maximum():
    values = drawn(TREE, "path_ordered_max_values")
    assert (list(values["v"] - values["u"]), set(values["w"])) == ([1] * 98, {10**9})


def test_a_size_that_the_constraints_rule_out_gives_way_to_a_near_one():
    case = "n; a[n]", "1 <= n <= 1000; n * n % 7 == 2; 0 <= a <= 9"
    assert drawn(case, "all_max-full")["n"] >= 890
    assert all(drawn(case, "random-small", seed)["n"] <= 15 for seed in range(5))


def test_an_unknown_test_is_refused_with_the_nearest_name():
    with pytest.raises(Mistake, match="did you mean 'all_max-full'"):
        data_of(spec_of(*ROW), "all_max-ful")


def test_a_variable_may_be_called_name_or_end():
    case = "n end; repeat n: name:word", "1 <= n <= 9; n <= end <= 20; len(name) <= 30"
    assert [len(word) for word in drawn(case, "all_max-full")["name"]] == [30] * 9


def test_short_words_vary_in_length_and_their_members_follow():
    case = "n; s[n]:word; repeat n: who:word", "1 <= n <= 99; len(s) <= 8; distinct(s); who in s"
    values = drawn(case, "random-full")
    assert len({len(word) for word in values["who"]}) > 3


@pytest.mark.parametrize(("name", "corner"), [("min_values-full", 0), ("all_max-full", 10**6)])
def test_distinct_points_crowd_into_a_square(name, corner):
    values = drawn(("n; repeat n: x y", "1 <= n <= 200; 0 <= x, y <= 10^6; distinct(x, y)"), name)
    assert abs(np.hstack([values["x"], values["y"]]) - corner).max() < 30


def test_values_reach_their_limits_as_far_as_a_constraint_lets_them():
    values = drawn(("a b c", "1 <= a, b, c <= 10^6; gcd(a * a + 1, b * b + 1) == 1"), "all_max")
    assert values["c"] == 10**6 in (values["a"], values["b"])


def test_a_row_of_places_is_made_into_cycles():
    case = "n; a[n]", "2 <= n <= 7; 1 <= a <= n; a[i] != i"
    assert list(drawn(case, "a_one_cycle")["a"]) == [2, 3, 4, 5, 6, 7, 1]
    assert list(drawn(case, "a_short_cycles")["a"]) == [2, 1, 4, 3, 6, 7, 5]
    for seed in range(5):
        values = drawn(case, "a_random_cycles", seed)
        assert sorted(values["a"]) == list(range(1, values["n"] + 1))


def test_a_row_of_even_length_is_made_of_pairs():
    values = drawn(("n; a[2*n]", "1 <= n <= 99; 1 <= a <= 10^9"), "a_pairs")
    assert set(np.unique(values["a"], return_counts=True)[1]) == {2}


def test_signed_values_are_all_zero_once():
    assert list(drawn(ROW, "zeros")["a"]) == [0]


def test_a_few_numbers_take_many_magnitudes():
    tests = usual(("a b", "0 <= a, b <= 10^18"))
    assert len({len(str(one[name])) for one in tests for name in "ab"}) >= 12


def test_a_column_climbs_to_its_limit_while_the_others_stay_at_theirs():
    values = drawn(JOBS, "d_up_to_max")
    assert values["d"].tolist() == [*range(10**9 - 199, 10**9 + 1)]
    assert {*values["t"]} == {1000}


def test_pairs_nest_like_brackets():
    waiting = []
    for value in drawn(("n; a[2*n]", "1 <= n <= 99; 1 <= a <= 10^9"), "a_nested_pairs")["a"]:
        waiting = waiting[:-1] if waiting[-1:] == [value] else [*waiting, value]
    assert waiting == []


def test_a_size_at_half_and_a_graph_with_most_edges():
    assert drawn(ROW, "sizes_at_half")["n"] == 150
    graph = "n m; repeat m: u v", "2 <= n <= 30; 0 <= m; 1 <= u, v <= n; simple(u, v)"
    values = drawn(graph, "most_edges-large")
    assert values["m"] == values["n"] * (values["n"] - 1) // 2 * 4 // 5


TEXT = "s:word", '1 <= len(s) <= 500; s in "a-z"'
MENUS = (
    "n; repeat n:;   k;   name:word;   repeat k: dish:line",
    "2 <= n, k <= 9; len(name) <= 20; 1 <= len(dish) <= 20; distinct(name)",
)
RANGES = "n q; repeat q: l r", "1 <= n <= 10^5; 1 <= q <= 2000; 1 <= l <= r <= n"


def with_keywords(case, name, keywords, seed=1):
    spec = spec_of(*case)
    return spec.read(
        write_table(draw_idea(spec, (("only", name), ("keywords", keywords)), Rng(seed)))
    )


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("keyword_at_start-small", "^meow"),
        ("keyword_at_end-full", "^.{496}meow$"),
        ("keyword_letter_missing-small", "mow|mew"),
        ("keyword_letter_extra-small", "me[^meow]ow|meo[^meow]w"),
        ("keyword_letter_wrong-small", "m[^meow]ow|me[^meow]w"),
        ("keyword_letter_swapped-small", "moew|mewo"),
        ("keyword_pieces-full", "^[meow]{500}$"),
    ],
)
def test_a_keyword_is_planted_whole_misspelled_or_in_pieces(name, pattern):
    assert re.search(pattern, with_keywords(TEXT, name, "meow")["s"])


def test_a_keyword_goes_into_a_row_of_characters_at_its_length():
    case = "n; s[n]:char", '1 <= n <= 50; s in "ACGT"'
    assert "".join(with_keywords(case, "keyword_at_end-full", "ATG")["s"])[47:] == "ATG"


def test_keywords_are_whole_texts_of_a_list_as_far_as_each_variable_allows():
    values = with_keywords(MENUS, "keywords_last-small", '"pea soup",pie')
    assert {tuple(menu[-2:]) for menu in values["dish"]} == {("pea soup", "pie")}
    assert list(values["name"]).index("pie") == values["n"] - 1
    assert "pea soup" not in values["name"]


def test_every_test_with_keywords_is_valid():
    spec, keys = spec_of(*MENUS), (("keywords", '"pea soup",pie,x'),)
    names = [name for name in ideas.all_ideas(spec, keys) if "keyword" in name]
    assert len(names) > 20
    for seed, name in enumerate(names):
        assert with_keywords(MENUS, name, keys[0][1], seed)["n"] >= 2


@pytest.mark.parametrize(
    ("case", "keywords", "cause"),
    [(TEXT, "meow,MEOW", "keyword 'MEOW'"), (ROW, "a", "no text"), (TEXT, '""', "from 1 to 100")],
)
def test_a_keyword_that_cannot_occur_is_refused(case, keywords, cause):
    with pytest.raises(Mistake, match=cause):
        with_keywords(case, "any", keywords)


def test_later_lines_repeat_the_words_of_earlier_ones():
    case = "n; repeat n: s:line", '1 <= n <= 300; s matches "[A-Z]{1,2}( [A-Z]{1,2}){0,2}"'
    lines = list(drawn(case, "shortest_first")["s"])
    assert lines == sorted(lines, key=len)
    assert (len(lines[0]), len(lines[-1]), set("".join(lines))) == (1, 8, set("A "))


def test_intervals_are_short_or_crowded_or_of_every_length():
    short, crowded, uneven = (drawn(RANGES, x) for x in ("short", "crowded", "uneven_intervals-f"))
    assert (short["n"], max(short["r"] - short["l"])) == (10**5, 4)
    assert crowded["q"] > 8 * crowded["n"]
    assert np.median(uneven["r"] - uneven["l"]) < 1000 < 10**4 < max(uneven["r"] - uneven["l"])


def test_mixed_sizes_fill_the_gap_between_small_and_middle():
    sizes = {drawn(ROW, "mixed-middle", seed)["n"] for seed in range(12)}
    assert min(sizes) < 40 < 100 < max(sizes)


def test_few_values_put_a_polygon_on_a_lattice():
    case = "n; repeat n: x:real y:real", "3 <= n <= 99; -999 <= x, y <= 999; polygon(x, y)"
    values = drawn(case, "few_values-tiny")
    assert {*values["x"], *values["y"]} <= {-2, -1, 0, 1, 2}


def test_a_subset_is_whole_only_where_all_is_at_its_maximum():
    case = "n k; a[k]", "1 <= k <= n <= 800; 1 <= a <= n; distinct(a)"
    assert drawn(case, "all_max-full")["k"] == 800
    assert 100 <= drawn(case, "random-full")["k"] <= 400


def test_a_mean_is_whole():
    values = drawn(ROW, "whole_mean-full")
    assert sum(values["a"]) % 300 == 0


def test_values_with_the_same_limits_tie_together():
    case = "n x y; a[n]", "2 <= n <= 99; 1 <= x, y <= 10^6; 1 <= a <= 10^6"
    values = drawn(case, "x_is_pair_of_a")
    assert {values["x"], values["y"]} <= set(np.add.outer(values["a"], values["a"]).flat)


SIMPLE = "n m; repeat m: u v", "2 <= n <= 40; 0 <= m; 1 <= u, v <= n; simple(u, v)"
NAMED = (
    "n m; s[n]:word; repeat m: u:word v:word",
    "1 <= n <= 40; 0 <= m <= n*(n-1)/2; len(s) <= 9; distinct(s); u in s; v in s; simple(u, v)",
)
ROADS = "n m; repeat m: u v w", "1 <= n <= 40; 0 <= m <= 780; 1 <= u, v <= n; 1 <= w <= 10^6"


@pytest.mark.parametrize("case", [SIMPLE, NAMED])
def test_a_graph_without_weights_is_not_complete_in_every_full_test(case):
    assert drawn(case, "all_max-full")["m"] == 780
    assert 97 <= drawn(case, "random-full")["m"] <= 390


def test_weights_keep_the_most_edges_and_nearly_tie_on_a_complete_graph():
    case = ROADS[0], f"{ROADS[1]}; simple(u, v)"
    assert drawn(case, "random-full")["m"] == 780
    values = drawn(case, "complete_near_max_values")
    assert (values["m"], {*values["w"]}) == (780, {10**6 - 2, 10**6 - 1, 10**6})


def test_edges_are_parallel_only_where_they_may_be():
    values = drawn(ROADS, "parallel_edges")
    assert (values["n"], values["m"], {*(values["u"] + values["v"])}) == (2, 780, {3})
    assert not [x for x in ideas.all_ideas(spec_of(*SIMPLE), ()) if x.startswith("parallel")]


def test_a_list_that_may_be_empty_also_has_one_element():
    case = ROADS[0], f"{ROADS[1]}; u != v"
    assert drawn(case, "all_min-smallest")["m"] == 0
    assert list(drawn(case, "max_values-smallest")["w"]) == [10**6]


def test_points_are_pushed_to_the_rim_of_their_circle():
    case = "n r; repeat n: x y", "2 <= n <= 99; 9 <= r <= 10^4; -r <= x, y <= r; x*x + y*y <= r*r"
    values = drawn(case, "y_at_its_bound-small")
    x, y, r = values["x"], values["y"], values["r"]
    assert all(x * x + y * y <= r * r)
    assert all(x * x + (y + 1) ** 2 > r * r)


def test_one_late_line_has_a_word_that_no_other_has():
    case = "n; repeat n: s:line", '1 <= n <= 300; s matches "[A-Z]{1,2}( [A-Z]{1,2}){0,2}"'
    lines = list(drawn(case, "late_stranger")["s"])
    (place,) = (at for at, line in enumerate(lines) if set(line) - set("A "))
    assert place > 0.8 * len(lines)


def test_wide_values_are_scaled_to_the_length_and_fall_and_rise():
    values = drawn((ROW[0], f"{ROW[1]}; distinct(a)"), "valley_up_to_length")
    assert list(values["a"]) == [*range(299, 0, -2), *range(0, 300, 2)]
    assert values["k"] <= 300


def test_a_small_graph_is_nearly_a_tree():
    values = drawn(SIMPLE, "nearly_a_tree-small")
    assert values["m"] == values["n"] + 1 == len({*values["u"], *values["v"]}) + 1


def test_a_thin_grid_has_a_few_walls_and_a_large_one_is_not_thin():
    case = "r c; g[r][c]:char", '1 <= r, c; r * c <= 9000; g in ".#"'
    thin = drawn(case, "thin_and_sparse")
    assert (thin["r"], thin["c"]) == (3, 3000)
    assert 40 < sum(list(row).count("#") for row in thin["g"]) < 200
    assert min(drawn(case, "middling-large")[side] for side in "rc") >= 30


def test_an_alternative_about_a_subscript_alone_is_not_built():
    rules = "i % 2 == 0 or t[i] <= t[i+1]; i % 2 == 0 or j % 2 == 0 or i == j or "
    rules += "t[i+1] < t[j] or t[j+1] < t[i]"
    case = "m t[2*m]", f"1 <= m <= 3; 0 <= t <= 100; {rules}"
    for seed in range(6):
        t = drawn(case, "mixed-tiny", seed)["t"]
        assert all(t[::2] <= t[1::2])


def test_many_counted_letters_leave_the_single_ones_in_place():
    counts = 'count(g == "S") == 1; count(g == "T") == 1; count(g == "#") >= 1'
    case = "r c; g[r][c]:char", f"1 <= r, c; r * c <= 40000; {counts}"
    assert without_rare_rules(spec_of(*case)).rules == spec_of(*case).rules
    assert [drawn(case, "random-full", seed)["r"] for seed in range(8)] == [200] * 8
