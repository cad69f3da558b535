"""Values and names in plain text, Unicode or LaTeX."""

import re
from dataclasses import dataclass

import sympy as sp

GREEK = {"mu": "μ", "Sigma": "Σ", "pi": "π", "Delta": "Δ", "lambda": "λ", "Lambda": "Λ"}
GREEK |= {"eta": "η", "delta": "δ", "Phi": "Φ"}
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Notation:
    markup: str  # plain, unicode or latex
    places: int | None  # None for exact values
    has_commas: bool  # decimal ones
    log: str
    brackets: int  # which way matrices are written

    def name(self, name: str) -> str:
        """From LaTeX without backslashes: xbar_1, Sigma^{-1}."""
        if self.markup == "latex":
            name = re.sub(r"(\w)bar", r"\\bar{\1}", name)
            name = re.sub(r"\b(ECM|APER)", r"\\mathrm{\1}", name)
            return re.sub(rf"\b({'|'.join(GREEK)}|det)(?![a-z])", r"\\\1", name)
        name = re.sub(r"[{}]", "", name)
        if self.markup == "plain":
            return re.sub(r"_(\d)\b", r"\1", name) if self.brackets else name
        name = re.sub(rf"\b({'|'.join(GREEK)})(?![a-z])", lambda m: GREEK[m[1]], name)
        name = re.sub(r"_(\d+)", lambda m: m[1].translate(LOWERED), name.replace("bar", "\u0304"))
        return name.replace("^2", "²").replace("^-1", "⁻¹").replace("^T", "ᵀ")

    def rounded(self, value):
        """To its places, with more for a small number."""
        if isinstance(value, sp.MatrixBase):
            return value.applyfunc(self.rounded)
        if isinstance(value, tuple):
            return tuple(map(self.rounded, value))
        if not value.is_number:
            found = sp.Poly(value, *sorted(value.free_symbols, key=str))
            return sum(
                self.rounded(c) * sp.Monomial(m, found.gens).as_expr() for m, c in found.terms()
            )
        scale = 10 ** self._places(value)
        return sp.sign(value.evalf(30)) * sp.floor(abs(value.evalf(30)) * scale + 0.5) / scale

    def _places(self, value) -> int:
        zeros = 0 if value == 0 else max(0, -int(sp.floor(sp.log(abs(value.evalf(15)), 10))) - 1)
        return self.places + zeros

    def write(self, value) -> str:
        if isinstance(value, sp.MatrixBase):
            return self._matrix([[self.write(entry) for entry in row] for row in value.tolist()])
        if isinstance(value, tuple):
            return ("; " if self.has_commas else ", ").join(map(self.write, value))
        if value.is_number and (self.places or value.is_Rational):
            return self._number(value)
        if self.places:
            found = sp.Poly(value, *sorted(value.free_symbols, key=str))
            terms = [(c, sp.Monomial(m, found.gens).as_expr()) for m, c in found.terms()]
        else:
            terms = [term.as_coeff_Mul() for term in value.as_ordered_terms()]
        return re.sub(r"\+ ([-−])", r"\1 ", " + ".join(self._term(*term) for term in terms))

    def _number(self, value) -> str:
        minus = ("−" if self.markup == "unicode" else "-") * bool(value < 0)
        if value.is_Integer:
            return minus + str(abs(value))
        if not self.places:
            pattern = r"\frac{%d}{%d}" if self.markup == "latex" else "%d/%d"
            return minus + pattern % (abs(value.p), value.q)
        text = f"{float(abs(self.rounded(value))):.{self._places(value)}f}"
        text = text.rstrip("0") if self.rounded(value) == value else text
        comma = "{,}" if self.markup == "latex" else ","
        return minus + (text.replace(".", comma) if self.has_commas else text)

    def _term(self, coefficient, rest) -> str:
        if rest == 1:
            return self._number(coefficient)
        number = self._number(abs(coefficient)) * (abs(coefficient) != 1)
        number = f"({number})" if "/" in number else number
        return "-" * bool(coefficient < 0) + f"{number} {self._symbolic(rest)}".strip()

    def _symbolic(self, value) -> str:
        if self.markup == "latex":
            return sp.latex(value, ln_notation=self.log == "ln").replace(r"\lambda", r"\lambda ")
        text = str(value).replace("**", "^").replace("log", self.log)
        return self.name(re.sub(r"(?<=[xa])(\d)", r"_\1", text)).replace(
            "*", " " * self.brackets or "*"
        )

    def _matrix(self, rows: list[list[str]]) -> str:
        if self.markup == "latex":
            body = r" \\ ".join(" & ".join(row) for row in rows)
            name = ("pmatrix", "bmatrix", "array")[self.brackets]
            if name == "array":
                return rf"\left(\begin{{array}}{{{'c' * len(rows[0])}}} {body} \end{{array}}\right)"
            return rf"\begin{{{name}}} {body} \end{{{name}}}"
        comma = "; " if self.has_commas else ", "
        if len(rows[0]) == 1:
            return "(" + comma.join(row[0] for row in rows) + ")" + ("", "'", "^T")[self.brackets]
        if self.brackets == 1 or self.has_commas:
            return "[" + "; ".join(" ".join(row) for row in rows) + "]"
        return "[" + ", ".join("[" + ", ".join(row) + "]" for row in rows) + "]"
