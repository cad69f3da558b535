"""Text in LaTeX: escaping it, and the packages that its characters need."""

import re
from functools import lru_cache

from symdiscrim.core.algebra.symbols import GREEK

_LOOKALIKES = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_NAMED = (
    "∞infty ∂partial ⋯cdots ⋮vdots ⋱ddots ≤le ≥ge ≠ne ≈approx ∝propto →to ←leftarrow ⇒Rightarrow "
    "⇔Leftrightarrow ∈in ∉notin ∪cup ∩cap ∅emptyset ⊤top ∑sum ∏prod ∫int √surd ∇nabla ℓell ∼sim "
    "✓checkmark ∗ast ⋅cdot ∧wedge ∨vee ϕphi ϵepsilon φvarphi εvarepsilon ςvarsigma ∓mp ≡equiv "
    "△triangle ○bigcirc ∴therefore ∣mid ×times ⊂subset ⊆subseteq ∀forall ∃exists ⊥perp ‖Vert "
    "≷gtrless ≶lessgtr ≪ll ≫gg ⟨langle ⟩rangle ∘circ ↦mapsto ∥parallel ∖setminus"
)
# Characters that only mathematics has.
SYMBOLS = (
    {letter: _LOOKALIKES.get(letter, f"\\{word}") for word, letter in GREEK.items()}
    | {entry[0]: f"\\{entry[1:]}" for entry in _NAMED.split()}
    | {"−": "-", "′": "{}'", "✗": r"\times", "ᵀ": r"{}^\top", "⁻": "{}^-"}
    | {mark: f"{{}}_{digit}" for digit, mark in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {mark: f"{{}}^{digit}" for digit, mark in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
)
_ESCAPES = str.maketrans(
    {character: rf"\ensuremath{{{command}}}" for character, command in SYMBOLS.items()}
    | {character: f"\\{character}" for character in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "[": "{[}",
        "*": "{*}",
        "\xa0": "~",
    }
)
_LIGATURES = re.compile(r"([-,'])(?=\1)")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]+(?: +[\u0590-\u06ff]+)*")
_ARABIC = "\u0600"  # its first character; Hebrew lies before it

_CYRILLIC = re.compile("[Ѐ-џҐґ]")
_WIDE = "[\u2460-\u26ff\u2e80-\uffef]"  # compiled only if it is needed
_LATIN = re.compile(
    "[\x00-\x7f\xa1-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014c-\u0165\u0168-\u017e–—‘’“”„…№€‰•]"
)
_NOT_BESIDE_CYRILLIC = re.compile("[ÐðÞþĄąĐđĘęĮįŲų]")
_LATIN_FONTS = (r"\usepackage[T1]{fontenc}", r"\usepackage{lmodern}")
# For each font family: the encoding whose characters it has, and the few that it lacks.
_CJK_FAMILIES = {"min": ("shift_jis", "[＼\uff61-\uff9f]"), "gbsn": ("gb2312", "・")}


@lru_cache(maxsize=4096)
def escape(text: str) -> str:
    return _RIGHT_TO_LEFT.sub(_right_to_left, _LIGATURES.sub(r"\1{}", text.translate(_ESCAPES)))


def _right_to_left(words: re.Match[str]) -> str:
    """Unless it is told, XeTeX sets these words from the left, and joins no Arabic letters."""
    font = rf"\addfontfeature{{Script={'Hebrew' if words[0] < _ARABIC else 'Arabic'}}}"
    return rf"\global\TeXXeTstate=1 \leavevmode{{{font}\beginR {words[0]}\endR}}"


def fonts(body: str, lang: str) -> tuple[str, list[str], str]:
    """The engine, the lines of the preamble, and the CJK family (if any) that set this text."""
    if body.isascii():
        needs_t1 = r"\_" in body or r"\textquotedbl" in body
        return "pdflatex", list(_LATIN_FONTS) if needs_t1 else [], ""
    others = _LATIN.sub("", "".join(set(body)))
    wide = "".join(re.findall(_WIDE, others))
    has_cyrillic = bool(_CYRILLIC.search(others))
    family = _family(wide, lang) if wide else ""
    is_foreign = re.sub(_WIDE, "", _CYRILLIC.sub("", others)) or (wide and not family)
    if is_foreign or (has_cyrillic and _NOT_BESIDE_CYRILLIC.search(body)):
        return "xelatex", _unicode_fonts(bool(wide), lang), ""
    lines = [r"\usepackage[T2A]{fontenc}"] if has_cyrillic else list(_LATIN_FONTS)
    if has_cyrillic and lang == "ru":
        lines.append(r"\usepackage[russian]{babel}")
    return "pdflatex", [*lines, r"\usepackage{CJKutf8}"] if family else lines, family


def _family(characters: str, lang: str) -> str:
    for family in {"ja": ["min"], "zh": ["gbsn"]}.get(lang, list(_CJK_FAMILIES)):
        encoding, lacking = _CJK_FAMILIES[family]
        shown = re.sub(lacking, "", characters).encode(encoding, "ignore").decode(encoding)
        if shown == characters:
            return family
    return ""


def _unicode_fonts(is_wide: bool, lang: str) -> list[str]:
    font = f"Noto Serif CJK {'SC' if lang == 'zh' else 'JP'}" if is_wide else "DejaVu Sans"
    return [
        r"\usepackage[no-math]{fontspec}",
        rf"\setmainfont{{{font}}}[Scale=0.88]",
        r'\XeTeXlinebreaklocale "ja"',
        r"\tracinglostchars=3 % a character that the font lacks is an error",
    ]
