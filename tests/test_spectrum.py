from fractions import Fraction

import pytest

import freemoments as fm

VALUES = [Fraction(1, 10), Fraction(-5, 2), Fraction(3)]


def read(tmp_path, text):
    path = tmp_path / "two  words.txt"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return fm.parse_law(f'spectrum("{path}")')


@pytest.mark.parametrize(
    "text",
    [
        "1.000000000000000000e-01\n-2.500000000000000000e+00\n3.000000000000000000e+00\n",
        "\ufeffeigenvalue\r\n0.1\r\n-2.5\r\n3\r\n\r\n",
        "Run 7, n = 3\n-----\n\nlambda\n .1 \n\n-5/2\n+3.",
        "# saved by numpy\n0.1  # small\n−2.5\n3\n",
        "0.1 -2.5 3",
        "0.1,-2.5,3\n",
        "0.1; -2.5; 3;",
        "0.1\t-2.5\t3",
        "a,b,c\n0.1,-2.5,3",
        '"value",\n"0.1",\n"-2.5",\n,\n"3",\n',
        "[ 1.00000000000000000e-01 -2.50000000000000000e+00\n  3. ]",
        "1.0D-01\r-2.5D+00\r3\r",
        b"valeurs propres mesur\xe9es\n0.1\n-2.5\n3\n",
    ],
)
def test_ordinary_files_give_the_same_law(tmp_path, text):
    assert list(read(tmp_path, text).moments(3)) == [
        sum(v**k for v in VALUES) / 3 for k in (1, 2, 3)
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",0\n0,0.1\n1,-2.5\n", "2 columns"),
        ("index,value\n0,0.1\n1,-2.5\n", "2 columns"),
        ("1 0.1\n2 -2.5\n", "2 columns"),
        ("0,1\n-2,5\n3\n", "decimal comma"),
        ("0,1;-2,5;3", "decimal comma"),
        ("1,5", "decimal comma"),
        ("1,234.5\n", "decimal comma"),
        ("0\n0.1\n-2.5\n", "label or a count"),
        ("2\n0.1\n-2.5\n", "label or a count"),
        ("index,a,b\n0,0.1,0.2\n", "label or a count"),
        ("values\n3\n1.5\n2\n2.5\n", "label or a count"),
        ("eigenvalue,multiplicity\n1.5,3\n", "2 columns"),
        ("lambda_1 = 1.5\n2.5\n", "heading or a value"),
        ("tensor(1.5)\n2.5\n", "line 1"),
        ('"1,5","2,5"', "decimal comma"),
        ("0,5, 1,5", "decimal comma"),
        ("[0 1.5\n1 2.5]", "2 columns"),
        ("[0, 1.5; 1, 2.5]", "4 columns"),
        ("1.5\t\n\t2.5\n", "second column"),
        ("1\n########\n2\n", "line 2"),
        ("nan\n1\n2\n", "line 1"),
        ("1\n#N/A\n2\n", "line 2"),
        ("1\n2\ntotal\n", "line 3"),
        ("1.2.3\n4\n", "line 1"),
        ("1,\n,2\n", "second column"),
        ("1,,2", "line 1"),
        ("1/0", "zero"),
        ("title only\n", "no eigenvalues"),
        ("1\n2\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_doubtful_files_are_refused(tmp_path, text, cause):
    with pytest.raises(fm.InputError, match=cause):
        read(tmp_path, text)


def test_a_missing_file(tmp_path):
    with pytest.raises(fm.InputError, match="cannot read"):
        fm.spectrum(tmp_path / "absent.txt")
