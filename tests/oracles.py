"""The definitions, written plainly and without the package, to test the fast routes against."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import factorial, prod


def random_fractions(rng, count):
    return [Fraction(rng.randint(-9, 9), rng.randint(1, 9)) for _ in range(count)]


@cache
def set_partitions(size):
    if size == 0:
        return [()]
    found = []
    for smaller in set_partitions(size - 1):
        found.append((*smaller, (size,)))
        found += [(*smaller[:k], (*b, size), *smaller[k + 1 :]) for k, b in enumerate(smaller)]
    return found


def crosses(partition):
    return any(
        a < c < b < d
        for first, second in permutations(partition, 2)
        for a, b in combinations(first, 2)
        for c, d in combinations(second, 2)
    )


@cache
def noncrossing(size):
    return [partition for partition in set_partitions(size) if not crosses(partition)]


def refines(finer, coarser):
    return all(any(set(block) <= set(other) for other in coarser) for block in finer)


def _monotone_weight(partition):
    nested = [
        (i, j) for (i, a), (j, b) in permutations(enumerate(partition), 2) if a[0] < b[0] < a[-1]
    ]
    orders = permutations(range(len(partition)))
    return Fraction(
        sum(all(o[i] < o[j] for i, j in nested) for o in orders), factorial(len(partition))
    )


def moment(cumulants, order, kind="free"):
    """The sum over the partitions of that kind."""
    partitions = set_partitions(order) if kind == "classical" else noncrossing(order)
    if kind == "boolean":
        partitions = [p for p in partitions if all(b[-1] - b[0] < len(b) for b in p)]
    weight = _monotone_weight if kind == "monotone" else lambda _: 1
    return sum(weight(p) * prod(cumulants[len(block) - 1] for block in p) for p in partitions)


def word_trace(word, cumulants):
    """The trace of a word in free variables: mixed cumulants vanish."""
    return sum(
        prod(cumulants[word[block[0] - 1]][len(block) - 1] for block in partition)
        for partition in noncrossing(len(word))
        if all(len({word[point - 1] for point in block}) == 1 for block in partition)
    )


def polynomial_moment(polynomial, order, cumulants):
    """``polynomial`` maps words to coefficients."""
    return sum(
        prod(polynomial[word] for word in words) * word_trace("".join(words), cumulants)
        for words in product(polynomial, repeat=order)
    )


def least_squares(gram, right):
    """Gauss-Jordan elimination; an unknown with no pivot is zero."""
    rows = [[*map(Fraction, row), Fraction(value)] for row, value in zip(gram, right, strict=True)]
    for k, top in enumerate(rows):
        if top[k]:
            rows[k] = top = [entry / top[k] for entry in top]
            for i, row in enumerate(rows):
                if i != k:
                    rows[i] = [a - row[k] * b for a, b in zip(row, top, strict=True)]
    return [row[-1] if row[k] else Fraction(0) for k, row in enumerate(rows)]


def graph_sum(edges, matrix, roots):
    """The sum over all maps of the vertices, with the first vertices sent to ``roots``."""
    free = max([len(roots), *(max(edge) + 1 for edge in edges)]) - len(roots)
    return sum(
        prod(matrix[image[a]][image[b]] for a, b in edges)
        for rest in product(range(len(matrix)), repeat=free)
        for image in [(*roots, *rest)]
    )


def pairings(points):
    if not points:
        yield ()
    for k in range(1, len(points)):
        for rest in pairings(points[1:k] + points[k + 1 :]):
            yield ((points[0], points[k]), *rest)


def wick_mean(words, kinds, n, r):
    """The mean of a product of traces, as a sum over the pairings of Gaussian entries."""
    entries, sizes = {}, {}  # an entry is (row, column, whether it is conjugated)
    for t, word in enumerate(words):
        for k, letter in enumerate(word):
            row, column = (t, k), (t, (k + 1) % len(word))
            sizes[row] = n
            if "wishart" in kinds[letter]:
                sizes[t, k, "inner"] = r
                own = [(row, (t, k, "inner"), False), (column, (t, k, "inner"), True)]
            else:
                own = [(row, column, False)]
            entries.setdefault(letter, []).extend(own)

    def ties(kind, first, second):
        (i, j, bar), (k, m, other_bar) = first, second
        straight, crossed = ((i, k), (j, m)), ((i, m), (j, k))
        return {
            "goe": [straight, crossed],
            "gue": [crossed],
            "real_wishart": [straight],
            "complex_wishart": [straight] * (bar != other_bar),
        }[kind]

    total = 0
    for chosen in product(*(pairings(own) for own in entries.values())):
        options = [
            ties(kinds[x], *pair)
            for x, pairs in zip(entries, chosen, strict=True)
            for pair in pairs
        ]
        for equalities in product(*options):
            group = {index: index for index in sizes}
            for a, b in (pair for tie in equalities for pair in tie):
                old, new = group[a], group[b]
                group = {index: new if label == old else label for index, label in group.items()}
            total += prod(sizes[label] for label in set(group.values()))
    return total


def annular(outer, inner):
    """Connected permutations for which the genus formula gives zero, as sorted cycle lengths."""
    size = outer + inner
    rotation = [*range(1, outer), 0, *range(outer + 1, size), outer]

    def cycles(images):
        orbits = Counter()
        for start in range(size):
            orbit, point = {start}, images[start]
            while point != start:
                orbit.add(point)
                point = images[point]
            orbits[frozenset(orbit)] += 1
        return list(orbits)

    for images in permutations(range(size)):
        own, faces = cycles(images), cycles([images.index(point) for point in rotation])
        if any(min(c) < outer <= max(c) for c in own) and len(own) + len(faces) == size:
            yield images, sorted(map(len, own))
