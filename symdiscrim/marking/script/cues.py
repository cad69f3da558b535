"""What the words around a formula say of it, in English, Japanese, Chinese and Russian."""

import re

from symdiscrim.marking.script import Statement, sentences


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


# Before a formula
DEFINES = _any(
    r"\b(let|set|put|define|write|writing|denote|suppose|say|пусть|положим|обозначим)\b",
    r"(\b(at|if|when|for|при|для|если)|对于|[令设记取当在])\s*$",
)
QUALIFIES = _any(r"\b(of|for|in|to|from)( the)?( class| group)?\s*$")
SUPPOSES = _any(
    r"\b(if|iff|when|whenever|where|unless|suppose|assum\w+|если|когда|при)\b|若|如果|当"
)
LEADS_IN = _any(r"(\b(if|iff|when|whenever|where|for|если|когда|при)|[:⇔])[\s,:]*$")
RESTRICTS = _any(r"\b(if|when|where|for|on|при|если)\W*$")
INTRODUCES = _any(
    r"(\b(is|are|equals|becomes|рав(ен|н[аоы])|составляет)|[:は为是])"
    r"\s*(?P<about>about|approximately|roughly|約|约|примерно)?[\s,、:]*$"
)
BEST = _any(r"\b(best|optim\w+|maxim\w+)|最[適优佳大良]|лучш|оптимальн|максим")
BOUNDARY = _any(r"(\bboundary is|(境界線?|边界|分界线)[は为是]|\bграница имеет вид)[\s,、:]*$")
REGION = re.compile(r"[RDΩ](\w+)\s*:\s*$")

OTHER_PRIORS = _any(
    r"\b(if|when|with|were|without|ignoring)\b.{,24}\b(priors?|costs?)\b.{,12}\b(equal|same|ignored)",
    r"\b(if|when|with|under|for) equal (priors|costs)|\b(without|ignoring) (the )?(priors?|costs?)",
    "事前確率[がを](等し|無視)|先验概率相等|不考虑先验|при равных|без учёта",
)

WHAT_IF = _any(
    r"\b(instead|would|ignoring|omitting|dropping|deleting|leav(e|ing) out|for example)\b",
    r"\b(бы|вместо|исключ\w+|например)\b",
    "除くと|除いた|抜くと|仮に|代わりに|無視すると|例えば|假如|改为|去掉|剔除|忽略|例如",
)
# A clause that asks, supposes or denies does not assert what it says.
UNASSERTED = _any(
    r"\b(whether|check if|test if|not true|ли)\b|是否|不满足",
    r"(\bnot|\bH0|\bhypothesis( is| that)?|\bгипотез[ау]|帰無仮説は?|原假设为?)[\s:]*$",
)
DENIED = _any(
    r"[\s,]*(\?|(which )?is (false|not true)|fails|does not hold)",
    r"\s*([はが]?成り立たな|不成立|не выполн|неверн)",
)
ANTECEDENT = _any(r"(\b(if|when|если|когда)|若|如果|当)\s*$")
# Other things that the rule's letters and variables may describe
EUCLIDEAN = _any("euclid|ユークリッド|欧氏|欧几里得|евклид")
OTHER_CURVE = _any(
    r"\b(bisector|contour|tangent|joins|joining)\b|等高線|二等分線|等值线|平分线|перпендикуляр"
)
THE_BOUNDARY = _any("boundary|境界|[边分]界|границ")
# Words that only lead from one line to the next, or to the answer
PASSING = _any(
    r"\b(so|then|hence|thus|therefore|and|now|next|finally|again|we|get|have|find|is|are|the|this"
    r"|gives|with|using|since|answer|result|final|итак|тогда|отсюда|значит|далее|и|ответ|получаем)\b",
    r"よって|したがって|以上|より|次に|答え?|所以|因此|于是|由此得?|故|即|答案|[\W\d_]",
)

# After it
DEFINED = _any(
    r"\s*(:|gives|yields|goes|is (assigned|classified)"
    r"|とお[くき]|と置[くき]|とする|とし|のとき|では|なら)"
)
SUPPOSED = _any(r"\s*[,、]?\s*(なら|のとき|の場合|であれば|时)")
CONSEQUENT = _any(r"\s*(,?\s*(then|assign|choose|classify|то)\b|[,、]?\s*(なら|のとき|时|则))")
OTHERWISE = _any("otherwise|else|иначе|противном|否则|それ以外|でなければ|さもな")
ENDS = _any(r"\s*([.,;。、\n(]|$|で|と|and\b)")

# In a sentence that may state a decision
DECIDES = _any(
    r"assign|classif(y|ied)|allocat|belong|decision\b(?! bound| rule)|[⇒→∈]",
    r"\b(choose|chosen|decide|predict|goes (to|in)|pick|answer|put in|conclu)",
    r"(判別|分類)(する|され|し|[。.]|$)|属す|判定|割り当て",
    r"判[为给归入定]|判别为|属于|归[入为]|分[到为入]",
    r"относи[мт]|отнес[тёе]|принадлеж|выбира|решение\b|ответ",
)
THEREFORE = _any(r"\b(so|hence|thus|therefore|значит)\b|[⇒→]|よって|したがって|ので|所以|故")
CONCLUDES = _any(rf"({THEREFORE.pattern})[\s,、]*((\w+ ){{1,3}}is (in |an? )?)?G\W*$")
GENERALISES = _any(
    r"\b(if|iff|when|whenever|where|otherwise|else|unless|not|no|would|every\w*|always|never)\b",
    r"\b(each|all|any|chance|probability|errors?|misclass\w+|members?|rule|region|side)\b",
    r"\b(above|below|rows?|true|of)\b|n't|∞",
    "なら|とき|場合|れば|以外|ない|確率|領域|誤|規則",
    "若|如果|当|时|否则|不|未判|任[一何]|概率|区域|误|错|规则|最[近大小]的",
    r"\b(если|когда|при|иначе|где|не|вероятност\w+|област\w+|ошиб\w+|правил\w+|всег?д?а?)\b",
)
WONDERS = _any(
    UNASSERTED.pattern,
    r"\?|\b(suppose|assum\w+|let|tempting|пусть)\b",
    "仮定|とする|するか|されるか|假设|^设|предполож",
)
PLURAL = _any(r"\b(points|values|scores|observations)\b(?!.*\b(so|hence|thus))|[正負]の値")
BY_OTHER_RULE = _any(
    r"\b(by distance|distance (rule|classifier)|maximum.likelihood|по расстоянию)\b",
    "距離(による|だけ)|最尤|按距离|距离判别|最大似然",
)
DENIES = _any(r"\b(not|never|would|when|otherwise|unless|не|бы)\b|n't|ない|不|\bif\W*$")
DECLINES = _any(r"\breject(?!\w* cost)|\bdeclin|undecided|棄却|保留|拒绝|拒判|отказ")
PRICES = _any("cost|risk|hypoth|H0|損失|费用|代价|损失|потер|стои")
TIES = _any(r"\btie|同点|引き分|平局|并列|ничья|равноцен|равнознач")

# In the header of a table
EXPERIMENT = _any("simulat|monte.carlo|シミュレーション|模拟|модел|симул|имитац")
DECISION = _any("decision|assign|predict|判別|判定|判别|判归|决策|решение|отнес")
LEFT_OUT = _any("without|le(ave|ft).{,6}out|抜き|除い|去掉|留一|без|исключ|скользящ")
POINT = _any("point|点|样品|待判样品|точка")


def caption(statement: Statement) -> str:
    """The clause just before it."""
    return re.split(r"[,;、\n](?=\s*\S)", sentences(statement.before.rstrip())[-1])[-1]


def is_defining(statement: Statement) -> bool:
    return bool(DEFINES.search(caption(statement)) or DEFINED.match(statement.after))


def lead_in(statement: Statement) -> str:
    """The words before it, back to the start of the sentence or the line."""
    return sentences(statement.before)[-1].rpartition("\n")[2]


def changes_priors(statement: Statement) -> bool:
    """Whether its sentence asks what equal priors or costs would give."""
    after = sentences(statement.after)[0].partition("\n")[0]
    return bool(OTHER_PRIORS.search(f"{lead_in(statement)} {after}"))


def is_asserted(statement: Statement) -> bool:
    """Whether its sentence states it as a fact about this problem's own rule."""
    before, after = lead_in(statement), sentences(statement.after)[0].partition("\n")[0]
    is_aside = OTHER_CURVE.search(f"{before} {after}") and not THE_BOUNDARY.search(before + after)
    is_open = UNASSERTED.search(caption(statement)) or DENIED.match(statement.after)
    return not (is_open or WHAT_IF.search(before) or (is_aside and "x" in statement.source))


def is_antecedent(statement: Statement) -> bool:
    return bool(ANTECEDENT.search(lead_in(statement)) or SUPPOSED.match(statement.after))


def is_conditional(statement: Statement) -> bool:
    """Whether it is stated as a condition, and so need not be true."""
    words = sentences(statement.before.rstrip().rstrip(".。"))[-1].rpartition("\n")[2]
    is_restated = statement.joint == "⇔" or statement.after.lstrip().startswith("⇔")
    return bool(is_restated or SUPPOSES.search(words) or SUPPOSED.match(statement.after))
