import itertools

import numpy as np
import pytest
from scipy.stats import chi2, multivariate_normal, norm

from bayesviz.core import InputError
from bayesviz.core.gaussian import Gaussian
from bayesviz.evaluation.bayes_error import bayes_error, bhattacharyya_bound
from bayesviz.progress import run


def error_of(*arguments):
    return run(bayes_error(*arguments))


def gaussian(mean, covariance):
    return Gaussian(np.array(mean, dtype=float), np.array(covariance, dtype=float))


def turned(angle, *deviations):
    axes = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * deviations
    return axes @ axes.T


def on_a_grid(gaussians, priors, points, cell):
    pairs = zip(gaussians, priors, strict=True)
    joint = np.array([prior * multivariate_normal(g.mean, g.covariance).pdf(points) for g, prior in pairs])
    return (joint.sum(axis=0) - joint.max(axis=0)).sum() * cell


def nested_spheres(d, ratio):
    """The error of N(0, I) against N(0, ratio² I) at equal priors: the boundary is a sphere."""
    squared_radius = 2 * d * np.log(ratio) / (1 - ratio**-2)
    return (chi2.sf(squared_radius, d) + chi2.cdf(squared_radius / ratio**2, d)) / 2


DUDA_HART_STORK = [gaussian([3, 6], np.diag([0.5, 2])), gaussian([3, -2], np.diag([2, 2]))]


def test_the_published_examples():
    estimate = error_of(DUDA_HART_STORK, [0.5, 0.5])
    assert (round(estimate.value, 6), estimate.method) == (0.002073, "quadrature")
    assert estimate.uncertainty < 1e-7
    assert round(bhattacharyya_bound(*DUDA_HART_STORK, [0.5, 0.5]), 6) == 0.008191
    pair = [gaussian([2, 4], [[1, 1.5], [1.5, 3]]), gaussian([5, 0], np.diag([3, 1]))]
    assert round(error_of(pair, [1, 1]).value, 6) == 0.007896


@pytest.mark.parametrize("seed", range(4))
def test_five_classes_on_a_line(seed):
    rng = np.random.default_rng(seed)
    gaussians = [gaussian([rng.normal()], [[rng.uniform(0.05, 2)]]) for _ in range(5)]
    priors, (points, step) = rng.dirichlet(np.ones(5)), np.linspace(-12, 12, 100_001, retstep=True)
    estimate = error_of(gaussians, priors)
    assert estimate.value == pytest.approx(on_a_grid(gaussians, priors, points, step), abs=1e-7)
    assert (estimate.method, estimate.uncertainty) == ("exact", 0)


@pytest.mark.parametrize("seed", range(3))
def test_five_classes_in_the_plane(seed):
    rng = np.random.default_rng(seed)
    gaussians = [gaussian(rng.normal(size=2), turned(*rng.uniform(0.4, 1.3, 3))) for _ in range(5)]
    priors, (axis, step) = rng.dirichlet(np.ones(5)), np.linspace(-7, 7, 801, retstep=True)
    expected = on_a_grid(gaussians, priors, np.dstack(np.meshgrid(axis, axis)), step**2)
    assert error_of(gaussians, priors).value == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("angle", [0, 1e-4, 0.6, np.pi / 2])
def test_a_straight_boundary_in_any_direction(angle):
    pair = [gaussian([0, 0], np.eye(2)), gaussian([2 * np.cos(angle), 2 * np.sin(angle)], np.eye(2))]
    threshold = 1 + np.log(0.3 / 0.7) / 2
    estimate = error_of(pair, [3, 7])
    expected = 0.3 * norm.sf(threshold) + 0.7 * norm.cdf(threshold - 2)
    assert abs(estimate.value - expected) <= estimate.uncertainty < 1e-7


@pytest.mark.parametrize("ratio", [1.001, 3, 100, 10_000])
@pytest.mark.parametrize("d", [1, 2])
def test_a_tight_class_inside_a_wide_one(d, ratio):
    pair = [gaussian([5] * d, np.eye(d)), gaussian([5] * d, ratio**2 * np.eye(d))]
    assert error_of(pair, [1, 1]).value == pytest.approx(nested_spheres(d, ratio), abs=1e-8)


@pytest.mark.parametrize("seed", range(6))
def test_thin_and_tight_classes_give_one_answer_in_any_coordinates(seed):
    rng = np.random.default_rng(seed)
    shapes = [(1, 0.01), (2, 0.01), (0.01, 0.01), (1, 1), (3, 0.1)]
    gaussians = [gaussian(rng.normal(size=2) / 2, turned(rng.uniform(0, 3), *shape)) for shape in shapes]
    priors, axes = rng.dirichlet(np.ones(5)), rng.normal(size=(2, 2)) * [1e-6, 1e6]
    moved = [gaussian((g.mean + 1e5) @ axes, axes.T @ g.covariance @ axes) for g in gaussians]
    first, second = error_of(gaussians, priors), error_of(moved, priors)
    assert abs(first.value - second.value) <= first.uncertainty + second.uncertainty < 2e-7


@pytest.mark.parametrize("d", [1, 2, 3])
def test_equal_classes_and_zero_priors(d):
    same, other = gaussian([1] * d, np.eye(d)), gaussian([2] * d, 3 * np.eye(d))
    assert error_of([same] * 3, [1, 1, 1]).value == pytest.approx(2 / 3, abs=1e-8)
    assert error_of([same] * 3, [2, 5, 3]).value == pytest.approx(0.5, abs=1e-8)
    assert error_of([same, other], [0, 1]).value == 0
    assert error_of([other, same, same], [0, 1, 3]).value == pytest.approx(0.25, abs=1e-8)


@pytest.mark.parametrize("d", [1, 2, 3])
@pytest.mark.parametrize("huge", [1e20, 1e130])
def test_a_huge_class_does_not_hide_the_overlap_of_two_small_ones(d, huge):
    small = [gaussian(np.eye(d)[0] * mean / huge, np.eye(d) / huge**2) for mean in (0, 2)]
    estimate = error_of([gaussian([huge] * d, huge**2 * np.eye(d)), *small], [2, 1, 1])
    assert estimate.value == pytest.approx(norm.sf(1) / 2, abs=estimate.uncertainty + 1e-12)


def test_curves_that_touch_without_crossing():
    assert error_of([gaussian([0], [[1]]), gaussian([0], [[9]])], [1, 3]).value == pytest.approx(0.25)


@pytest.mark.parametrize(("d", "ratio"), [(3, 1.5), (4, 3), (4, 100), (10, 2), (30, 1.3)])
def test_simulation_covers_the_true_value(d, ratio):
    pair = [gaussian(np.zeros(d), np.eye(d)), gaussian(np.zeros(d), ratio**2 * np.eye(d))]
    estimate = error_of(pair, [1, 1])
    assert abs(estimate.value - nested_spheres(d, ratio)) <= estimate.uncertainty < 0.001
    assert estimate.method == "simulation"


def test_a_simulation_gives_the_same_answer_every_time():
    pair = [gaussian(np.zeros(3), np.eye(3)), gaussian(np.ones(3), 2 * np.eye(3))]
    assert error_of(pair, [1, 1]) == error_of(pair, [1, 1])


def test_the_bound_is_the_integral_of_the_geometric_mean():
    first, second = gaussian([0, 0], turned(0.5, 1, 0.5)), gaussian([1, 1], turned(2, 1.2, 0.7))
    axis, step = np.linspace(-9, 9, 181, retstep=True)
    points = np.dstack(np.meshgrid(axis, axis))
    p, q = (multivariate_normal(g.mean, g.covariance).pdf(points) for g in (first, second))
    bound = bhattacharyya_bound(first, second, [1, 4])
    assert bound == pytest.approx(np.sqrt(0.2 * p * 0.8 * q).sum() * step**2)
    assert bound > error_of([first, second], [1, 4]).value


def test_the_bound_survives_determinants_that_underflow():
    first, second = (gaussian([mean] + [0] * 99, 1e-20 * np.eye(100)) for mean in (0, 2e-10))
    assert bhattacharyya_bound(first, second, [1, 1]) == pytest.approx(np.exp(-0.5) / 2)


def test_unusable_priors():
    with pytest.raises(InputError, match="2 priors"):
        error_of(DUDA_HART_STORK, [0, 0])


@pytest.mark.parametrize(("d", "categories"), [(0, 2), (1, 2), (2, 1), (3, 1), (1, 3)])
def test_categories_are_summed_over(d, categories):
    generator, priors = np.random.default_rng(d), np.array([0.3, 0.7])
    tables = [generator.dirichlet(np.ones(3), size=2) for _ in range(categories)]
    gaussians = [Gaussian(np.full(d, shift), np.eye(d)) for shift in (0.0, 1.0)]
    expected = 0.0
    for levels in itertools.product(range(3), repeat=categories):
        a, b = priors * np.prod(
            [table[:, level] for table, level in zip(tables, levels, strict=True)], axis=0
        )
        cut = d**0.5 / 2 + np.log(a / b) / d**0.5 if d else None
        expected += a * norm.sf(cut) + b * norm.cdf(cut - d**0.5) if d else min(a, b)
    found = error_of(gaussians, priors, tables)
    assert found.value == pytest.approx(expected, abs=max(1.5 * found.uncertainty, 1e-9))
